-- The other transactions of this database that hold a snapshot. Any role may see this much of them.
BEGIN
  PERFORM pg_stat_clear_snapshot();
  RETURN QUERY SELECT a.pid, l.virtualxid FROM pg_stat_activity a JOIN pg_locks l ON l.pid = a.pid
    WHERE l.virtualxid = l.virtualtransaction AND a.backend_xmin IS NOT NULL AND a.datname = current_database()
      AND a.pid <> pg_backend_pid() AND a.usesysid IS NOT NULL AND a.pid NOT IN (SELECT v.pid FROM pg_stat_progress_vacuum v);
END
