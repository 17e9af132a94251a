package dev.pista.engine.database.catalog;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.IndexKey;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Options;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Reads the keys of indexes and of partitionings. */
final class IndexKeys {
    private static final String OPERATOR_CLASSES = """
            SELECT oid, CASE WHEN NOT pg_opclass_is_visible(oid) THEN opcnamespace END AS schema, opcname AS name,
                   opcmethod, opcintype, opcdefault FROM pg_opclass""";

    private static final long BPCHAR = 1042;
    private static final int DESCENDING = 1;
    private static final int NULLS_FIRST = 2;

    private record Input(long method, long type) {
        /** Written out for speed, as in {@link dev.pista.engine.schema.ObjectId}. */
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Input that && method == that.method && type == that.type;
        }

        @Override
        public int hashCode() {
            return Long.hashCode(type * 31 + method);
        }
    }

    private record OperatorClass(Name name, Input input, boolean isDefault) {}

    /** What a key's definition spells out. */
    private record Spelled(Expression expression, boolean collation, boolean operatorClass, Options options) {}

    private final CatalogContents reading;
    private final Map<Long, OperatorClass> operatorClasses = new HashMap<>();
    private final Set<Input> withDefaultClass = new HashSet<>();
    private final Map<Long, Long> domainBases = new HashMap<>();

    IndexKeys(CatalogContents reading) {
        this.reading = reading;
    }

    List<Query> queries() {
        return List.of(
                new Query(OPERATOR_CLASSES, this::operatorClass),
                new Query(
                        "SELECT oid, typbasetype FROM pg_type WHERE typtype = 'd'",
                        row -> domainBases.put(row.number("oid"), row.number("typbasetype"))));
    }

    private void operatorClass(Row row) throws SQLException {
        Input input = new Input(row.number("opcmethod"), row.number("opcintype"));
        boolean isDefault = row.flag("opcdefault");
        operatorClasses.put(row.number("oid"), new OperatorClass(reading.name(row), input, isDefault));
        if (isDefault) {
            withDefaultClass.add(input);
        }
    }

    /**
     * The keys in a row with the vectors {@code classes} and {@code collations}.
     *
     * @param orders the {@code indoption} of each key; empty if they have none
     * @param definition as the server prints it; may be null if all keys are columns whose classes have no options
     */
    List<IndexKey> read(CatalogRelation table, Row row, long[] columns, long[] orders, @Nullable String definition)
            throws SQLException {
        long[] classes = row.numbers("classes");
        long[] collations = row.numbers("collations");
        List<List<Token>> printed =
                definition == null ? List.of() : Tokens.split(Tokens.enclosed(Tokens.of(definition), 0), ",");
        List<IndexKey> keys = new ArrayList<>();
        for (int i = 0; i < classes.length; i++) {
            OperatorClass operatorClass = requireNonNull(operatorClasses.get(classes[i]));
            Spelled spelled = definition == null
                    ? column(table.field(columns[i]), operatorClass, collations[i])
                    : parse(definition, printed.get(i));
            long order = orders.length == 0 ? 0 : orders[i];
            keys.add(new IndexKey(
                    spelled.expression(),
                    new IndexKey.Choice(reading.collation(collations[i]), spelled.collation()),
                    new IndexKey.Choice(operatorClass.name(), spelled.operatorClass()),
                    spelled.options(),
                    (order & DESCENDING) != 0,
                    (order & NULLS_FIRST) != 0));
        }
        return keys;
    }

    private Spelled column(CatalogRelation.Field field, OperatorClass operatorClass, long collation) {
        return new Spelled(
                Expression.column(field.id().name()),
                collation != 0 && collation != field.collationOid(),
                !isDefaultFor(operatorClass, field.typeOid()),
                Options.NONE);
    }

    /** A type without a default class of its own borrows one, and prefers that of {@code text} to that of {@code bpchar}. */
    private boolean isDefaultFor(OperatorClass operatorClass, long type) {
        Long base = domainBases.get(type);
        if (base != null) {
            return isDefaultFor(operatorClass, base);
        }
        Input input = operatorClass.input();
        return operatorClass.isDefault()
                && (input.type() == type
                        || (input.type() != BPCHAR && !withDefaultClass.contains(new Input(input.method(), type))));
    }

    /** Reads {@code element [COLLATE name] [class [(options)]] [DESC] [NULLS ...]}. */
    private static Spelled parse(String definition, List<Token> key) {
        int at = key.get(0).is("(") ? 0 : afterName(key, 0);
        List<Token> element = key.subList(0, at);
        if (at < key.size() && key.get(at).is("(")) {
            int close = Tokens.find(key, ")", at + 1);
            element = at == 0 ? key.subList(1, close) : key.subList(0, close + 1);
            at = close + 1;
        }
        boolean collation = at < key.size() && key.get(at).is("collate");
        if (collation) {
            at = afterName(key, at + 1);
        }
        boolean operatorClass =
                at < key.size() && !key.get(at).is("desc") && !key.get(at).is("nulls");
        Map<String, String> options = new TreeMap<>();
        if (Tokens.find(key, "(", at) < key.size()) {
            Tokens.split(Tokens.enclosed(key, at), ",")
                    .forEach(option ->
                            options.put(option.get(0).value(), option.get(2).value()));
        }
        return new Spelled(Printed.text(definition, element), collation, operatorClass, Options.of(options));
    }

    private static int afterName(List<Token> tokens, int start) {
        return start + 2 < tokens.size() && tokens.get(start + 1).is(".") ? start + 3 : start + 1;
    }
}
