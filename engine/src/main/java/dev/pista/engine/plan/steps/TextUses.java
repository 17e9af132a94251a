package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Collects what an expression or a query refers to, from the words in it. */
final class TextUses {
    private final References references;
    private final Schema schema;
    private final ObjectId self;
    private final Uses uses;

    TextUses(References references, Schema schema, ObjectId self, Uses uses) {
        this.references = references;
        this.schema = schema;
        this.self = self;
        this.uses = uses;
    }

    void collect(@Nullable Expression text, @Nullable Name table) {
        if (text != null) {
            collect(new Mentions(text), table, references.searchPath(self));
        }
    }

    void collect(Mentions mentions, @Nullable Name table, List<String> path) {
        if (table != null) {
            mentionedColumns(table, mentions);
        }

        for (Mentions.Mention mention : mentions.all()) {
            Name written = mention.name();
            List<ObjectId> candidates = !written.schema().isEmpty()
                    ? references.named(written)
                    : path.stream()
                            .flatMap(namespace -> references.named(new Name(namespace, written.name())).stream())
                            .toList();
            mention(mention, candidates, mentions);
            if (written.schema().isEmpty()) {
                passedOver(mention, candidates, path);
            }
            if (candidates.isEmpty() && mention.role() == Mentions.Role.RELATION) {
                (written.schema().isEmpty() ? path.stream() : Stream.of(written.schema()))
                        .forEach(namespace -> uses.unknown().add(new Name(namespace, written.name())));
            }
        }
    }

    /** Until the plan has dropped a namesake that stands earlier on the path, the text would be bound to that. */
    private void passedOver(Mentions.Mention mention, List<ObjectId> candidates, List<String> path) {
        Stream<Name> places = path.stream()
                .map(namespace -> new Name(namespace, mention.name().name()));
        if (mention.role() == Mentions.Role.CALL) {
            places.forEach(uses.called()::add);
        } else if (mention.role() != Mentions.Role.OTHER && !candidates.isEmpty()) {
            places.takeWhile(place -> references.named(place).isEmpty())
                    .forEach(place -> uses.absent().add(ObjectId.of(Kind.TABLE, place)));
        }
    }

    private void mention(Mentions.Mention mention, List<ObjectId> candidates, Mentions mentions) {
        List<ObjectId> fitting = candidates.stream()
                .filter(id -> switch (mention.role()) {
                    case RELATION -> id.kind() == Kind.TABLE || id.kind() == Kind.VIEW || id.kind() == Kind.SEQUENCE;
                    case CALL -> id.kind() == Kind.ROUTINE;
                    case TYPE -> References.ROW_TYPES.contains(id.kind());
                    case QUOTED -> id.kind() == Kind.SEQUENCE && (mentions.has("nextval") || mentions.has("regclass"));
                    case OTHER -> false;
                })
                .toList();
        if (mention.role() == Mentions.Role.CALL) {
            fitting.forEach(id -> uses.called().add(id.qualifiedName()));
            fitting.forEach(id -> resultOf(id, mentions, fitting.size() == 1));
        }
        if (fitting.isEmpty() || (mention.role() == Mentions.Role.CALL && fitting.size() > 1)) {
            uses.possible().addAll(candidates);
            return;
        }
        ObjectId id = fitting.get(0);
        uses.certain().add(id);
        if (mention.role() == Mentions.Role.TYPE) {
            castsOf(id.qualifiedName());
        }
        if (mention.role() == Mentions.Role.RELATION) {
            relation(id.qualifiedName(), mentions);
        } else if (mention.role() == Mentions.Role.TYPE && references.hasColumns(id.qualifiedName())) {
            uses.wholeValues().add(id.qualifiedName());
        }
    }

    /** A call that gives rows of a table or composite type lets the text read their columns. */
    private void resultOf(ObjectId called, Mentions mentions, boolean alone) {
        if (schema.get(called) instanceof Routine routine && routine.returns() != null) {
            Name type = routine.returns().name();

            references
                    .attributesOf(type)
                    .filter(id -> mentions.has(id.name()))
                    .forEach((alone ? uses.certain() : uses.possible())::add);
            if (mentions.takesWholeRows() && references.hasColumns(type)) {
                uses.wholeValues().add(type);
            }
        }
    }

    /** The text does not name a cast, and an implicit one it does not even show. */
    private void castsOf(Name type) {
        if (!type.schema().isEmpty()) {
            uses.possible().addAll(references.castsOf(type));
            if (schema.type(type) instanceof Domain domain
                    && !domain.base().name().equals(type)) {
                uses.possible()
                        .addAll(references.castsOf(
                                schema.baseType(domain.base()).name()));
            }
        }
    }

    /** A body can take the fields of a parameter that is a row. */
    void collectFields(Expression body, Name rowType) {
        Mentions mentions = new Mentions(body);
        references.attributesOf(rowType).filter(id -> mentions.has(id.name())).forEach(uses.certain()::add);
    }

    private void mentionedColumns(Name relation, Mentions mentions) {
        for (Column column : references.columnsOf(relation)) {
            if (mentions.has(column.name())) {
                uses.certain().add(column.id());
                castsOf(column.type().name());
                if (references.hasColumns(column.type().name())) {
                    uses.wholeValues().add(column.type().name());
                }
            }
        }
    }

    private void relation(Name relation, Mentions mentions) {
        mentionedColumns(relation, mentions);
        if (schema.table(relation) != null) {
            mentions.bareColumns().stream()
                    .map(name -> ObjectId.member(Kind.COLUMN, relation, name))
                    .filter(column -> !schema.has(column))
                    .forEach(uses.absent()::add);
        }
        if (mentions.takesWholeRows()) {
            uses.wholeRows().add(relation);
        }
        if (mentions.insertsByPosition()) {
            uses.wholeValues().add(relation);
        }
        // Grouping by a primary key, and ON CONFLICT, rest on an index that the text does not name.
        if (mentions.has("group") || mentions.has("conflict")) {
            schema.members(relation).stream()
                    .filter(member -> Indexes.of(member) != null
                            && requireNonNull(Indexes.of(member)).unique())
                    .forEach(member -> uses.possible().add(member.id()));
        }
    }
}
