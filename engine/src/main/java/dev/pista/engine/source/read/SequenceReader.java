package dev.pista.engine.source.read;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.draft.SequenceClauses;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.AlterSequenceContext;
import dev.pista.engine.text.grammar.SqlParser.CreateSequenceContext;
import dev.pista.engine.text.grammar.SqlParser.SequenceOptionContext;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalLong;

/** Reads sequences, and the options that they share with identity columns. */
final class SequenceReader {
    private SequenceReader() {}

    static void create(StatementScope in, CreateSequenceContext node) {
        if (TableReader.isTemporary(node.persistence())) {
            in.unsupported("temporary objects are no part of a schema");
            return;
        }
        Name name = in.declared(in.written(node.qualifiedName()), Kind.TABLE);
        SequenceOptions options = clauses(in, node.sequenceOption()).create(TypeRef.builtIn("bigint"));
        in.declare(
                new Sequence(name, options, node.persistence() != null, null),
                in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.IGNORE, DirectiveKind.LINT_IGNORE),
                OnClash.of(false, node.ifNotExists() != null));
        readOwner(in, name, node.sequenceOption());
    }

    static void alter(StatementScope in, AlterSequenceContext node) {
        Name name = in.relation(node.qualifiedName());
        SequenceClauses clauses = clauses(in, node.sequenceOption());
        Optional<Boolean> unlogged = node.SET() == null ? Optional.empty() : Optional.of(node.UNLOGGED() != null);
        if (!node.sequenceOption().isEmpty()
                && node.sequenceOption().stream().allMatch(option -> option.RESTART() != null)) {
            in.skip("ALTER SEQUENCE ... RESTART");
            return;
        }
        if (!clauses.equals(SequenceClauses.NONE) || unlogged.isPresent()) {
            in.emit(node, draft -> change(draft, name, clauses, unlogged));
        }
        readOwner(in, name, node.sequenceOption());
    }

    static SequenceClauses clauses(StatementScope in, List<SequenceOptionContext> options) {
        TypeRef type = null;
        Boolean cycle = null;
        Name name = null;
        Boolean unlogged = null;
        Map<String, OptionalLong> numbers = new HashMap<>();
        for (SequenceOptionContext option : options) {
            switch (Source.first(option) == SqlParser.NO ? Source.last(option) : Source.first(option)) {
                case SqlParser.AS -> type = TypeReader.read(in, option.typeName());
                case SqlParser.CYCLE -> cycle = option.NO() == null;
                case SqlParser.LOGGED, SqlParser.UNLOGGED -> unlogged = option.UNLOGGED() != null;
                case SqlParser.SEQUENCE -> name = in.written(option.qualifiedName());
                case SqlParser.INCREMENT, SqlParser.START, SqlParser.MINVALUE, SqlParser.MAXVALUE, SqlParser.CACHE -> {
                    boolean reset = option.NO() != null;
                    numbers.put(
                            in.source()
                                    .token(Source.from(option) + (reset ? 1 : 0))
                                    .value(),
                            reset
                                    ? OptionalLong.empty()
                                    : OptionalLong.of(in.source().integer(option.signedNumber())));
                }
                default -> {
                    // The owner is read apart, and the counter is data.
                }
            }
        }
        return new SequenceClauses(type, Map.copyOf(numbers), cycle, name, unlogged);
    }

    private static void change(SchemaDraft draft, Name name, SequenceClauses clauses, Optional<Boolean> unlogged) {
        ObjectId holder = draft.names().holder(name);
        if (holder != null && holder.kind() == Kind.COLUMN) {
            unlogged.ifPresent(wanted -> draft.tables().warnOfIdentityLogging(holder.parentName(), wanted));
            draft.tables()
                    .changeColumn(
                            holder.parentName(),
                            true,
                            holder.name(),
                            column -> AlterColumnReader.withIdentityOptions(column, Optional.empty(), clauses));
            return;
        }
        Sequence old = draft.require(ObjectId.of(Kind.SEQUENCE, name), Sequence.class);
        draft.replace(new Sequence(name, clauses.applyTo(old.options()), unlogged.orElse(old.unlogged()), old.owner()));
    }

    private static void readOwner(StatementScope in, Name sequence, List<SequenceOptionContext> options) {
        for (SequenceOptionContext option : options) {
            if (option.OWNED() != null) {
                boolean none = Source.to(option) - Source.from(option) == 3
                        && in.source().value(option).equals("none");
                ObjectId column = none ? null : ObjectNames.column(in, option.qualifiedName());
                in.emit(option, draft -> {
                    Sequence old = draft.require(ObjectId.of(Kind.SEQUENCE, sequence), Sequence.class);
                    if (column != null && draft.relation(column.parentName()) instanceof Table) {
                        draft.tables().column(column.parentName(), column.name());
                    }
                    draft.replace(new Sequence(sequence, old.options(), old.unlogged(), column));
                });
            }
        }
    }
}
