package dev.pista.engine.plan;

import dev.pista.engine.plan.Rewrite.Part;
import dev.pista.engine.plan.action.Action;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.text.Position;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * One statement of a plan.
 *
 * @param action what it does, as a value; null for an {@code execute} statement, and for a step that was read from a file
 * @param sql with its closing semicolon
 * @param reason what it does and why, in plain words
 * @param subject the object that it is about; null for an {@code execute} statement
 * @param position where the files declare that object, or the table that loses it
 * @param group 0 if it commits alone; neighbours with the same other number run, and retry, as one transaction
 * @param searchPath the path that its text was written for; empty if the plan's will do
 * @param check for an {@code execute} statement, the query that decides at its turn whether it runs
 * @param guards whole statements that run just before it, in its transaction, and raise an error if it must not run
 * @param onlineEdit where a directive would give it a low-lock form
 * @param rewrite its place in an online rewrite, if it belongs to one
 */
public record Step(
        @Nullable Action action,
        String sql,
        String reason,
        @Nullable ObjectId subject,
        @Nullable Position position,
        Role role,
        int group,
        List<String> searchPath,
        @Nullable String check,
        List<String> guards,
        Impact impact,
        List<Caution> cautions,
        @Nullable OnlineEdit onlineEdit,
        @Nullable Part rewrite) {
    /** A guard must see the rows that were committed while it waited for its lock, which an older snapshot hides. */
    public static final String ISOLATION_FOR_GUARDS = "SET default_transaction_isolation = 'read committed';";

    public Step {
        searchPath = List.copyOf(searchPath);
        guards = List.copyOf(guards);
        cautions = List.copyOf(cautions);
    }

    /** What the applier must know about a statement. */
    public enum Role {
        DDL,
        /** A concurrent index step or detach, which cannot run in a transaction, and is never retried. */
        CONCURRENT_INDEX,
        /** Commits as it goes, so it cannot run in a transaction. Run again, it goes on where it stopped. */
        BATCHES,
        EXECUTE_FIRST,
        EXECUTE;

        public boolean isExecute() {
            return this == EXECUTE_FIRST || this == EXECUTE;
        }
    }

    /** The directive, such as {@code concurrently}, to write above the declaration at the position. */
    public record OnlineEdit(String directive, Position position) {}

    /** Its guards and then its statement, as they are sent. */
    public List<String> guardedSql() {
        return Stream.concat(guards.stream(), Stream.of(sql)).toList();
    }

    public Step withImpact(Impact other) {
        return new Step(
                action,
                sql,
                reason,
                subject,
                position,
                role,
                group,
                searchPath,
                check,
                guards,
                other,
                cautions,
                onlineEdit,
                rewrite);
    }

    public Step withRewrite(@Nullable Part part) {
        Role other = part != null && part.batch() != null ? Role.BATCHES : role;
        return new Step(
                action,
                sql,
                reason,
                subject,
                position,
                other,
                group,
                searchPath,
                check,
                guards,
                impact,
                cautions,
                onlineEdit,
                part);
    }

    public Step withCaution(Caution added) {
        List<Caution> all = Stream.concat(cautions.stream(), Stream.of(added)).toList();
        return new Step(
                action,
                sql,
                reason,
                subject,
                position,
                role,
                group,
                searchPath,
                check,
                guards,
                impact,
                all,
                onlineEdit,
                rewrite);
    }

    /** Without any word of an online form. */
    public Step withoutOnlineEdit() {
        return new Step(
                action,
                sql,
                reason,
                subject,
                position,
                role,
                group,
                searchPath,
                check,
                guards,
                impact,
                cautions.stream()
                        .filter(caution -> caution.type() != Caution.Type.HAS_ONLINE_FORM)
                        .toList(),
                null,
                rewrite);
    }

    /** The same step for objects that no file declares. */
    public Step withoutSource() {
        return new Step(
                action, sql, reason, subject, null, role, group, List.of(), check, guards, impact, cautions, null,
                rewrite);
    }
}
