-- The old table and its partitions, as they are now.
BEGIN
  RETURN QUERY SELECT {source_text}::regclass::oid UNION SELECT relid::oid FROM pg_partition_tree({source_text})
    UNION SELECT inhrelid FROM pg_inherits WHERE inhparent = {source_text}::regclass;
END
