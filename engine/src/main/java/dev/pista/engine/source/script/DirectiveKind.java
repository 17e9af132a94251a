package dev.pista.engine.source.script;

import java.util.Arrays;
import java.util.Locale;
import java.util.Optional;

/** The directives: whole-line comments {@code -- pista:<name> [argument]} above what they are about. */
public enum DirectiveKind {
    RENAMED_FROM(
            "<old name>",
            "a named object, a column, a constraint, an attribute or an enum value",
            "Renames the object from its old name and keeps its data, instead of dropping one and creating another."),
    RETYPE_USING(
            "<expression>",
            "a column",
            "Computes the new values with this expression when the column's type changes, as USING does."),
    RETYPE_FROM(
            "<type>",
            "a column",
            "Binds retype-using to one source type, so that the expression does not run again at a later type change."),
    BACKFILL(
            "<expression>",
            "a NOT NULL column",
            "Gives existing rows this value when the column is added. The column keeps no default."),
    RESULTS_UNCHANGED(
            "[<fingerprint>]",
            "CREATE FUNCTION",
            "Keeps the indexes, stored columns and checks that use the function, for the change whose fingerprint the plan shows."),
    NOT_NULL_VIA_CHECK(
            "",
            "a column",
            "Sets NOT NULL through a validated CHECK constraint, so the rows are read without blocking anyone."),
    CONCURRENTLY(
            "",
            "CREATE INDEX",
            "Builds and drops the index CONCURRENTLY, so writes go on. Such a step cannot run in a transaction."),
    ONLINE(
            "",
            "a table, an index, a constraint or a column",
            "Takes the low-lock way: a copy of the table instead of a rewrite, a concurrent index, NOT VALID and then VALIDATE."),
    BULK_ALTER("", "CREATE TABLE", "Merges the table's consecutive changes into one ALTER TABLE statement."),
    REFUSE_HAZARD(
            "<kinds>",
            "CREATE TABLE",
            "Refuses any plan that would do this to the table: rewrite, scan, blocks-reads or blocks-writes."),
    IGNORE(
            "",
            "the CREATE of a table, view, type, sequence, routine or other object that stands alone",
            "Leaves the object unmanaged: it is never created, changed or dropped."),
    EXECUTE(
            "[<check>]",
            "a statement",
            "Runs the statement after the planned DDL instead of comparing it; with a check query, only if that is true."),
    EXECUTE_FIRST(
            "[<check>]",
            "a statement",
            "Runs the statement before the planned DDL instead of comparing it; with a check query, only if that is true."),
    LINT_IGNORE(
            "[<rules>] [-- <reason>]",
            "a table, column, constraint, index, view, type, sequence, routine, trigger or policy",
            "Keeps these lint rules, or all of them, from reporting this one object. It changes no plan.");

    public static final String PREFIX = "-- pista:";

    private final String argument;
    private final String place;
    private final String help;

    DirectiveKind(String argument, String place, String help) {
        this.argument = argument;
        this.place = place;
        this.help = help;
    }

    public static Optional<DirectiveKind> named(String name) {
        return Arrays.stream(values())
                .filter(directive -> directive.label().equals(name))
                .findFirst();
    }

    /** Its name in files, such as {@code renamed-from}. */
    public String label() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    /** The comment that invokes it, with this argument if that is not empty. */
    public String line(String given) {
        return PREFIX + label() + (given.isEmpty() ? "" : " " + given);
    }

    /** How it is written, with a placeholder for its argument. */
    public String usage() {
        return line(argument);
    }

    /** What it may stand above, in words. */
    public String place() {
        return place;
    }

    public String help() {
        return help;
    }

    public boolean takesArgument() {
        return !argument.isEmpty();
    }

    public boolean needsArgument() {
        return argument.startsWith("<");
    }

    @Override
    public String toString() {
        return line("");
    }
}
