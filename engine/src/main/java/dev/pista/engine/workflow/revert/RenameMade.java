package dev.pista.engine.workflow.revert;

import dev.pista.engine.apply.history.Baseline;
import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Renames;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/**
 * A step that renames or moves something. It is read from the statement, which is all that a saved plan has.
 *
 * @param value null unless the step renames a value of an enum, whose id is then on both sides
 */
record RenameMade(
        int step, ObjectId from, ObjectId to, @Nullable Value value) {
    record Value(String from, String to) {}

    private static final Set<Kind> NAMED_ON_A_TABLE = Set.of(Kind.TRIGGER, Kind.RULE, Kind.POLICY);

    /** In the order of the steps. Those that only put a rebuilt object in the place of the old one rename nothing. */
    static List<RenameMade> in(List<Baseline.Subject> subjects, IntFunction<String> sql) {
        List<RenameMade> all = new ArrayList<>();
        subjects.forEach(subject -> read(subject, sql.apply(subject.step())).ifPresent(all::add));
        return all.stream().filter(rename -> !rename.swapsInACopy(all)).toList();
    }

    /** What an id that follows this step was before it. */
    ObjectId undo(ObjectId id) {
        return new Renames(Map.of(to, from), Map.of()).apply(id);
    }

    /** A temporary schema is only for rebuilds. A temporary name that is merely borrowed is both given and taken away. */
    private boolean swapsInACopy(List<RenameMade> all) {
        return Footprint.isTemporary(from.schema())
                || Footprint.isTemporary(to.schema())
                || (Footprint.isTemporary(to.name())
                        && all.stream().noneMatch(later -> later.step > step && later.from.equals(to)))
                || (Footprint.isTemporary(from.name())
                        && all.stream().noneMatch(earlier -> earlier.step < step && earlier.to.equals(from)));
    }

    private static Optional<RenameMade> read(Baseline.Subject subject, String sql) {
        if (!sql.startsWith("ALTER ") || !(sql.contains(" RENAME ") || sql.contains(" SET SCHEMA "))) {
            return Optional.empty();
        }
        ObjectId to = subject.id();
        List<Token> tokens = Tokens.of(sql);
        int last = tokens.size() - 2;
        Token before = tokens.get(last - 2);
        int dot = Tokens.find(tokens, ".", 0);
        if (before.type() == Token.Type.STRING && tokens.get(last - 3).is("value")) {
            Value value = new Value(before.value(), tokens.get(last).value());
            return Optional.of(new RenameMade(subject.step(), to, to, value));
        }
        ObjectId from = null;
        if (before.is("set")
                && tokens.get(last - 1).is("schema")
                && !to.schema().isEmpty()) {
            from = new ObjectId(to.kind(), tokens.get(dot - 1).value(), to.parent(), to.name(), to.arguments());
        } else if (before.is("rename") && tokens.get(last - 1).is("to")) {
            int name = NAMED_ON_A_TABLE.contains(to.kind()) ? 2 : to.schema().isEmpty() ? last - 3 : dot + 1;
            from = to.withName(tokens.get(name).value());
        } else if (tokens.get(last - 4).is("rename") && tokens.get(last - 1).is("to")) {
            from = to.withName(before.value());
        }
        // A step on the helpers of a rewrite has the table that they are for as its subject.
        boolean ofHelpers = tokens.stream().anyMatch(token -> UnfinishedRewrite.isHelperSchema(token.value()));
        boolean ofSubject = to.name().equals(tokens.get(last).value())
                || to.schema().equals(tokens.get(last).value());
        return Optional.ofNullable(ofSubject && !ofHelpers ? from : null)
                .map(old -> new RenameMade(subject.step(), old, to, null));
    }
}
