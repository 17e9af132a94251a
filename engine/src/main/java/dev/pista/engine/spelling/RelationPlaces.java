package dev.pista.engine.spelling;

import java.util.List;

/** Follows one level of a statement, to tell where the name of a relation may come next. */
final class RelationPlaces {
    private String statement = "";
    private boolean inFrom;
    private boolean comesNext;

    /** Starts in a {@code FROM} clause for a join in parentheses. */
    RelationPlaces(boolean inFrom) {
        this.inFrom = inFrom;
        comesNext = inFrom;
    }

    boolean comesNext() {
        return comesNext;
    }

    /** Moves past something that is no keyword. */
    void pass() {
        comesNext = false;
    }

    void see(List<Part> tokens, int index) {
        String word = Parts.keywordAt(tokens, index);
        Part before = Parts.at(tokens, index - 1);
        boolean startsStatement = index == 0 || before.is(";") || before.is("atomic") || before.isRound();
        comesNext = switch (word) {
            case "select" -> start(word, false);
            case "delete", "insert", "merge" -> startsStatement && start(word, false);
            case "update" -> startsStatement && start(word, true);
            case ";" -> start("", false);
            // Without a statement it is the FROM of a function such as EXTRACT.
            case "from" -> enterFrom(!statement.isEmpty() && !before.is("rows"));
            case "using" ->
                enterFrom((statement.equals("delete") || statement.equals("merge")) && !isJoinUsing(tokens, index));
            case "into" -> before.is("insert") || before.is("merge");
            case "join", "table" -> true;
            case "," -> inFrom;
            case "lateral" -> comesNext;
            default -> false;
        };
        if (Parts.LATER_CLAUSES.contains(word) || word.equals("conflict") || word.equals("when")) {
            inFrom = false;
        }
    }

    private boolean start(String word, boolean relationNext) {
        statement = word;
        inFrom = false;
        return relationNext;
    }

    private boolean enterFrom(boolean entered) {
        inFrom |= entered;
        return entered;
    }

    private static boolean isJoinUsing(List<Part> tokens, int index) {
        Part next = Parts.at(tokens, index + 1);
        return next.isRound()
                && !Parts.isQuery(next.inside())
                && Parts.find(next.inside(), 0, "join") == next.inside().size();
    }
}
