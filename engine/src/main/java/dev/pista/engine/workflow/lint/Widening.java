package dev.pista.engine.workflow.lint;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.ColumnValue;
import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Sequence;
import dev.pista.engine.schema.SequenceOptions;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.syntax.Node;
import dev.pista.engine.text.syntax.QualifiedName;
import dev.pista.engine.workflow.edit.DeclarationEdits;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

/** Widens a key together with all that must hold the same numbers. */
public final class Widening {
    private final DeclarationEdits edits;
    private final Declarations declared;
    private final Schema schema;
    private final TypeRef wide;

    Widening(DeclarationEdits edits, TypeRef wide) {
        this.edits = edits;
        this.wide = wide;
        declared = edits.declarations();
        schema = declared.schema();
    }

    static boolean isNarrow(TypeRef type) {
        return type.isBuiltIn("integer") || type.isBuiltIn("smallint");
    }

    /** Whether the files give a column, and its sequence, more room than {@code integer} has. */
    public static boolean isWide(ObjectId id, Declarations declared) {
        return declared.schema().get(id) instanceof Column column
                && !isNarrow(declared.schema().baseType(column.type()))
                && numbering(column, declared)
                        .filter(options -> options.increment() > 0
                                ? options.max() <= Integer.MAX_VALUE
                                : options.min() >= Integer.MIN_VALUE)
                        .isEmpty();
    }

    /** How the sequence that gives the column its values counts. */
    static Optional<SequenceOptions> numbering(Column column, Declarations declared) {
        return column.value() instanceof ColumnValue.Identity identity
                ? Optional.of(identity.options())
                : sequenceOf(column, declared).map(Sequence::options);
    }

    /** The sequence that a column's default draws on, if the files declare it. */
    static Optional<Sequence> sequenceOf(Column column, Declarations declared) {
        Expression value = column.defaultValue();
        if (value == null
                || !(value.syntax().root().uncast() instanceof Node.Call call)
                || !call.name().name().equals("nextval")
                || call.arguments().size() != 1) {
            return Optional.empty();
        }
        List<String> path = declared.searchPath(column.id().withKind(Kind.DEFAULT));
        return QualifiedName.in(call.arguments().get(0).uncast().tokens().get(0).value()).stream()
                .flatMap(name -> Inspection.places(name, path).stream())
                .map(name -> declared.schema().get(ObjectId.of(Kind.SEQUENCE, name)))
                .filter(Sequence.class::isInstance)
                .map(Sequence.class::cast)
                .findFirst();
    }

    /** Returns the columns whose type must now be the wide one. */
    List<ObjectId> widen(ObjectId key) {
        List<ObjectId> changed = new ArrayList<>();
        for (Column column : withReferences(key)) {
            if (isNarrow(schema.baseType(column.type())) && !isNarrow(column.type())) {
                throw new PistaException(
                        "nothing was changed, since " + column.id().label() + " has the domain " + column.type()
                                + "; change the base type of that domain to " + wide);
            } else if (isNarrow(column.type())) {
                changed.add(column.id());
                if (edits.retype(column.id(), wide)
                        && !declared.hints(column.id()).contains(Directive.Flag.ONLINE)) {
                    edits.addDirective(column.id(), DirectiveKind.ONLINE.line(""));
                }
            }
            if (column.value() instanceof ColumnValue.Identity identity) {
                edits.widenSequence(ObjectId.of(Kind.SEQUENCE, identity.sequence()));
            }
            sequenceOf(column, declared).ifPresent(sequence -> edits.widenSequence(sequence.id()));
        }
        return changed;
    }

    /** The column, its namesakes in parents and partitions, the columns that reference any of them, and so on. */
    private List<Column> withReferences(ObjectId key) {
        Map<ObjectId, List<ObjectId>> referencing = new HashMap<>();
        for (Constraint constraint : schema.all(Constraint.class)) {
            if (constraint.body() instanceof Constraint.ForeignKey foreign) {
                for (int i = 0; i < foreign.targetColumns().size(); i++) {
                    referencing
                            .computeIfAbsent(
                                    ObjectId.member(
                                            Kind.COLUMN,
                                            foreign.target(),
                                            foreign.targetColumns().get(i)),
                                    id -> new ArrayList<>())
                            .add(ObjectId.member(
                                    Kind.COLUMN,
                                    constraint.table(),
                                    foreign.columns().get(i)));
                }
            }
        }
        Map<ObjectId, Column> found = new LinkedHashMap<>();
        Deque<ObjectId> open = new ArrayDeque<>(List.of(key));
        while (!open.isEmpty()) {
            if (schema.get(open.remove()) instanceof Column column && found.putIfAbsent(column.id(), column) == null) {
                open.addAll(referencing.getOrDefault(column.id(), List.of()));
                Stream.concat(
                                requireNonNull(schema.table(column.table())).parents().stream(),
                                schema.children(column.table()).stream().map(Table::name))
                        .forEach(table -> open.add(ObjectId.member(Kind.COLUMN, table, column.name())));
            }
        }
        if (found.isEmpty()) {
            throw new PistaException("the files do not declare " + key);
        }
        return List.copyOf(found.values());
    }
}
