package dev.pista.engine.diff.spelling;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.CompositeType;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.RangeType;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import java.util.stream.IntStream;

/** The types that the database has as the plan leaves them, apart from their own names and an enum's values. */
final class SettledTypes {
    private final VisibleObjects vocabulary;
    private final Predicate<SchemaObject> isChangedView;
    private final Predicate<TypeRef> existsUndeclared;
    private final Map<Name, Boolean> known = new HashMap<>();

    SettledTypes(
            VisibleObjects vocabulary, Predicate<SchemaObject> isChangedView, Predicate<TypeRef> existsUndeclared) {
        this.vocabulary = vocabulary;
        this.isChangedView = isChangedView;
        this.existsUndeclared = existsUndeclared;
    }

    boolean contains(TypeRef type) {
        SchemaObject wanted = vocabulary.futureType(type.name());
        if (wanted == null) {
            return existsUndeclared.test(type);
        }
        // Until the answer is known, a type that holds itself is not settled.
        if (known.putIfAbsent(type.name(), false) == null) {
            known.put(type.name(), isSettled(wanted));
        }
        return requireNonNull(known.get(type.name()));
    }

    private boolean isSettled(SchemaObject wanted) {
        SchemaObject existing = vocabulary.current().get(vocabulary.back().apply(wanted.id()));
        if (existing == null || existing.getClass() != wanted.getClass() || isChangedView.test(wanted)) {
            return false;
        }
        List<Attribute> before = partsOf(existing);
        List<Attribute> after = wanted instanceof View view ? vocabulary.currentColumns(view.name()) : partsOf(wanted);
        return before.size() == after.size()
                && IntStream.range(0, after.size())
                        .allMatch(i -> before.get(i).name().equals(after.get(i).name())
                                && before.get(i)
                                        .type()
                                        .equals(vocabulary
                                                .back()
                                                .apply(after.get(i).type()))
                                && contains(after.get(i).type()));
    }

    /** The fields of a type or relation, or without a name the type that it is built on. */
    static List<Attribute> partsOf(SchemaObject type) {
        if (type instanceof Table table) {
            return table.columns().stream()
                    .map(column -> new Attribute(column.name(), column.type(), null))
                    .toList();
        } else if (type instanceof CompositeType composite) {
            return composite.attributes();
        } else if (type instanceof Domain domain) {
            return List.of(new Attribute("", domain.base(), domain.collation()));
        } else if (type instanceof RangeType range) {
            return List.of(new Attribute("", range.subtype(), range.collation()));
        }
        return type instanceof View view ? view.columns() : List.of();
    }
}
