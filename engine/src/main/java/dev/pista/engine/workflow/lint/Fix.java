package dev.pista.engine.workflow.lint;

import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TypeRef;
import java.util.List;

/** An edit of the files that settles a finding. {@link Fixes} makes it. */
public sealed interface Fix {
    /** What it does, for a button. */
    String label();

    /** Whether it is the one right answer, and so may be made unasked. None such changes a value or anybody's access. */
    default boolean isCertain() {
        return false;
    }

    /** An index for the columns of a foreign key. */
    record AddIndex(ObjectId foreignKey, List<String> columns) implements Fix {
        @Override
        public String label() {
            return "Add the index";
        }

        @Override
        public boolean isCertain() {
            return true;
        }
    }

    /** Of an index or a constraint. */
    record Remove(ObjectId id, @Override boolean isCertain) implements Fix {
        @Override
        public String label() {
            return "Remove the " + id.kind().label();
        }
    }

    record Retype(ObjectId column, TypeRef type) implements Fix {
        @Override
        public String label() {
            return "Change to " + type.sql();
        }
    }

    /** Makes a key, its sequence and the columns that reference it {@code bigint}, under {@code -- pista:online}. */
    record Widen(ObjectId column) implements Fix {
        @Override
        public String label() {
            return "Widen to bigint, online";
        }
    }

    record EnableRowSecurity(ObjectId policy) implements Fix {
        @Override
        public String label() {
            return "Enable row security";
        }
    }

    record SetSearchPath(ObjectId routine) implements Fix {
        @Override
        public String label() {
            return "Set search_path";
        }
    }

    record RunAsInvoker(ObjectId view) implements Fix {
        @Override
        public String label() {
            return "Set security_invoker";
        }
    }

    record Ignore(ObjectId subject, String rule) implements Fix {
        @Override
        public String label() {
            return "Ignore here";
        }
    }
}
