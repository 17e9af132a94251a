package dev.pista.engine.plan.action;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.schema.Firing;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.ddl.Clauses;
import dev.pista.engine.schema.ddl.TableDdl;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The clauses about a table as a whole. */
public sealed interface TableSetting extends TableClause {
    @Override
    default ObjectId subject() {
        return ObjectId.of(Kind.TABLE, table());
    }

    record SetLogged(@Override Name table, boolean logged) implements TableSetting {
        @Override
        public String clause() {
            return logged ? "SET LOGGED" : "SET UNLOGGED";
        }
    }

    /** A {@code SET (...)} or {@code RESET (...)} of the named parameters. */
    record SetParameters(
            @Override Name table,
            Set<String> names,
            @Override String clause) implements TableSetting {}

    record SetTablespace(@Override Name table, String tablespace) implements TableSetting {
        @Override
        public String clause() {
            return "SET TABLESPACE " + quote(tablespace);
        }
    }

    record SetAccessMethod(@Override Name table, String method) implements TableSetting {
        @Override
        public String clause() {
            return "SET ACCESS METHOD " + quote(method);
        }
    }

    record ClusterOn(@Override Name table, @Nullable String index) implements TableSetting {
        @Override
        public String clause() {
            return index == null ? "SET WITHOUT CLUSTER" : "CLUSTER ON " + quote(index);
        }
    }

    record SetReplicaIdentity(@Override Name table, Table.ReplicaIdentity identity) implements TableSetting {
        @Override
        public String clause() {
            return TableDdl.replicaIdentity(identity);
        }
    }

    record EnableRowSecurity(@Override Name table, boolean enabled) implements TableSetting {
        @Override
        public String clause() {
            return (enabled ? "ENABLE" : "DISABLE") + " ROW LEVEL SECURITY";
        }
    }

    record ForceRowSecurity(@Override Name table, boolean forced) implements TableSetting {
        @Override
        public String clause() {
            return (forced ? "FORCE" : "NO FORCE") + " ROW LEVEL SECURITY";
        }
    }

    /** The subject is a trigger or a rule. */
    record SetFiring(@Override ObjectId subject, Firing firing) implements TableSetting {
        @Override
        public Name table() {
            return subject.parentName();
        }

        @Override
        public String clause() {
            return firing.sql() + " " + subject.kind() + " " + quote(subject.name());
        }
    }

    record AttachPartition(Name partition, Table.Partition place) implements TableSetting {
        @Override
        public Name table() {
            return place.parent();
        }

        @Override
        public ObjectId subject() {
            return ObjectId.of(Kind.TABLE, partition);
        }

        @Override
        public String clause() {
            return "ATTACH PARTITION " + partition + " " + place.bound();
        }
    }

    record DetachPartition(@Override Name table, Name partition, How how) implements TableSetting {
        public enum How {
            PLAIN,
            CONCURRENTLY,
            /** Finishes a concurrent detach that was cut short. */
            FINALIZE
        }

        public DetachPartition(Name table, Name partition) {
            this(table, partition, How.PLAIN);
        }

        @Override
        public ObjectId subject() {
            return ObjectId.of(Kind.TABLE, partition);
        }

        @Override
        public String clause() {
            return "DETACH PARTITION " + partition + (how == How.PLAIN ? "" : " " + how);
        }
    }

    record Inherit(@Override Name table, Name parent, boolean inherits) implements TableSetting {
        @Override
        public String clause() {
            return (inherits ? "INHERIT " : "NO INHERIT ") + parent;
        }
    }

    record SetRowType(@Override Name table, @Nullable Name type) implements TableSetting {
        @Override
        public String clause() {
            return type == null ? "NOT OF" : "OF " + type;
        }
    }

    record SetForeignOptions(@Override Name table, Options before, Options after) implements TableSetting {
        @Override
        public String clause() {
            return Clauses.foreignOptions(before, after);
        }
    }
}
