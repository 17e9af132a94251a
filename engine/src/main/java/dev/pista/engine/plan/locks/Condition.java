package dev.pista.engine.plan.locks;

import java.util.List;

/** A boolean expression, as far as PostgreSQL's prover looks into one. An operand is a {@link Phrases#outline}. */
sealed interface Condition {
    Condition TRUE = new All(List.of());

    Condition negated();

    record All(List<Condition> parts) implements Condition {
        @Override
        public Condition negated() {
            return new Any(parts.stream().map(Condition::negated).toList());
        }
    }

    record Any(List<Condition> parts) implements Condition {
        @Override
        public Condition negated() {
            return new All(parts.stream().map(Condition::negated).toList());
        }
    }

    record NullTest(String operand, boolean isNull) implements Condition {
        @Override
        public Condition negated() {
            return new NullTest(operand, !isNull);
        }
    }

    /** Says on which sides of a constant the operand may lie: {@code <=} allows below and equal. */
    record Comparison(String operand, String constant, boolean below, boolean equal, boolean above)
            implements Condition {
        static Comparison of(String operand, String operator, String constant) {
            if (constant.equals("false") && operator.equals("=")) {
                return of(operand, "<>", "true");
            }
            boolean unequal = operator.equals("!=");
            return new Comparison(
                    operand,
                    constant,
                    unequal || operator.contains("<"),
                    !unequal && operator.contains("="),
                    unequal || operator.contains(">"));
        }

        /** The same operator with its sides swapped. */
        Comparison mirrored() {
            return new Comparison(operand, constant, /* below= */ above, equal, /* above= */ below);
        }

        @Override
        public Condition negated() {
            return new Comparison(operand, constant, !below, !equal, !above);
        }
    }

    /** Anything else, which proves only itself. */
    record Opaque(String outline, boolean holds) implements Condition {
        @Override
        public Condition negated() {
            return new Opaque(outline, !holds);
        }
    }
}
