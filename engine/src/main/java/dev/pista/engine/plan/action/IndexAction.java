package dev.pista.engine.plan.action;

import dev.pista.engine.schema.Index;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.ddl.IndexDdl;
import dev.pista.engine.text.Quoting;

/** Statements about indexes. */
public sealed interface IndexAction extends Action {
    /** On a partitioned table, unless {@code only}, it attaches the partitions' matching indexes and builds the rest. */
    record CreateIndex(Index index, boolean concurrently, boolean only) implements IndexAction {
        @Override
        public ObjectId subject() {
            return index.id();
        }

        @Override
        public String sql() {
            return IndexDdl.create(index, concurrently, only);
        }
    }

    record DropIndex(Index index, boolean concurrently) implements IndexAction {
        @Override
        public ObjectId subject() {
            return index.id();
        }

        @Override
        public String sql() {
            return "DROP INDEX " + (concurrently ? "CONCURRENTLY " : "") + index.name() + ";";
        }
    }

    record AttachIndex(Index parent, Index child) implements IndexAction {
        @Override
        public ObjectId subject() {
            return child.id();
        }

        @Override
        public String sql() {
            return "ALTER INDEX " + parent.name() + " ATTACH PARTITION " + child.name() + ";";
        }
    }

    /** Rebuilds a partition's invalid copy of an index, which cannot be dropped alone. */
    record Reindex(Index index, boolean concurrently) implements IndexAction {
        @Override
        public ObjectId subject() {
            return index.id();
        }

        @Override
        public String sql() {
            return "REINDEX INDEX " + (concurrently ? "CONCURRENTLY " : "") + index.name() + ";";
        }
    }

    /** For a key counted from 0. On a partitioned index it reaches the copies. */
    record SetStatistics(Index index, int key) implements IndexAction {
        @Override
        public ObjectId subject() {
            return index.id();
        }

        @Override
        public String sql() {
            return IndexDdl.statisticsTarget(
                    index.name(), key, index.shape().keys().get(key).statistics());
        }
    }

    /** With a {@code SET (...)} or {@code RESET (...)} clause. */
    record SetParameters(Index index, String clause) implements IndexAction {
        @Override
        public ObjectId subject() {
            return index.id();
        }

        @Override
        public String sql() {
            return "ALTER INDEX " + index.name() + " " + clause + ";";
        }
    }

    record SetTablespace(Index index, String tablespace) implements IndexAction {
        @Override
        public ObjectId subject() {
            return index.id();
        }

        @Override
        public String sql() {
            return "ALTER INDEX " + index.name() + " SET TABLESPACE " + Quoting.quote(tablespace) + ";";
        }
    }
}
