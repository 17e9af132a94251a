package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/**
 * Puts something in place of each relation that two texts read. A stand-in is a call of {@code json_to_record} with the
 * columns that the plan will leave: it needs no privilege, takes no lock and has no partitions to prune.
 */
final class StandIns {
    static final Map<String, String> SYSTEM_COLUMNS = new TreeMap<>(
            Map.of("ctid", "tid", "tableoid", "oid", "xmin", "xid", "xmax", "xid", "cmin", "cid", "cmax", "cid"));

    private final VisibleObjects vocabulary;
    private final PartWriter writer;
    private final ChangedViews views;
    private final List<Name> relations;
    private final Set<String> words;
    private final boolean allColumns;

    StandIns(TextPair pair, VisibleObjects vocabulary, ChangedViews views) {
        this.vocabulary = vocabulary;
        this.views = views;
        writer = new PartWriter(vocabulary);
        relations = List.copyOf(pair.relations());
        words = Parts.words(pair.both());
        allColumns = Parts.hasStar(pair.both()) || usesWholeRows(pair.both(), pair.subject());
    }

    /** A relation with these columns, to be followed by an alias. The number tells it from others in a plan. */
    static String source(int number, List<String> columnDefinitions) {
        return "(SELECT * FROM pg_catalog.json_to_record('{\"\":" + number + "}') AS r("
                + (columnDefinitions.isEmpty() ? "\"pista\" integer" : String.join(", ", columnDefinitions)) + "))";
    }

    /** Whether the real tables are, for these texts, as the plan will leave them. */
    boolean realTablesFit() {
        return relations.stream()
                .allMatch(name -> !(allColumns && views.isChanged(name))
                        && used(vocabulary.currentColumns(name)).equals(used(vocabulary.futureColumns(name))));
    }

    /** The query as SQL, with its relations replaced. */
    String sql(List<Part> query, ProbeMethod reading) {
        Set<String> withNames = Parts.withNames(query);
        Map<String, String> shadows = new LinkedHashMap<>();
        String sql = writer.sql(Parts.replace(query, (level, i) -> {
            if (!(level.get(i) instanceof Relation relation) || !relation.known()) {
                boolean schema = isSchemaOfColumn(level, i, relations);
                return schema ? List.of() : List.of(level.get(i));
            }
            String source = reading.usesRealTables() ? real(relation) : standIn(relation, reading);
            String alias = " AS " + quote(relation.label());
            String columns = columnNames(relation, reading);
            if (relation.qualified() || !withNames.contains(relation.name().name())) {
                return List.of(
                        new Verbatim(source + alias + (Parts.at(level, i + 1).isRound() ? "" : columns)));
            }
            // It may mean the query's own WITH, so the server must choose between the two.
            String name = quote(relation.name().name());
            shadows.put(name, name + " AS NOT MATERIALIZED (SELECT * FROM " + source + alias + columns + ")");
            return List.of(new Verbatim(name + alias));
        }));
        return shadows.isEmpty()
                ? sql
                : "WITH " + String.join(", ", shadows.values()) + " SELECT * FROM (" + sql + ") AS s";
    }

    private String standIn(Relation relation, ProbeMethod reading) {
        Optional<String> query = views.query(relation.name(), reading);
        if (query.isPresent()) {
            return query.get();
        }
        List<Attribute> columns = vocabulary.futureColumns(relation.name());
        if (columns.isEmpty() && vocabulary.futureRelation(relation.name()) instanceof View) {
            return real(relation);
        }
        List<String> definitions = new ArrayList<>();
        used(columns)
                .forEach(column -> definitions.add(
                        quote(column.name()) + " " + writer.type(column.type()) + writer.collate(column.collation())));
        if (vocabulary.futureRelation(relation.name()) instanceof Table) {
            SYSTEM_COLUMNS.forEach((name, type) -> {
                if (words.contains(name)) {
                    definitions.add(allColumns ? "\"pista\" \"no system columns beside a star\"" : name + " " + type);
                }
            });
        }
        return source(2 * relations.indexOf(relation.name()) + (relation.only() ? 1 : 0), definitions);
    }

    private String real(Relation relation) {
        return (relation.only() ? "ONLY " : "") + vocabulary.back().relationOrType(relation.name());
    }

    /** Gives a real table's columns their declared names. */
    private String columnNames(Relation relation, ProbeMethod reading) {
        List<String> names = vocabulary.currentColumns(relation.name()).stream()
                .map(Attribute::name)
                .toList();
        return reading.usesRealTables() && !vocabulary.renames().isEmpty() && !names.isEmpty()
                ? "(" + Quoting.quoteAll(names) + ")"
                : "";
    }

    /** Leaving out the other columns makes the same check on many tables one probe. */
    private List<Attribute> used(List<Attribute> columns) {
        return allColumns
                ? columns
                : columns.stream()
                        .filter(column -> words.contains(column.name()))
                        .toList();
    }

    /** Whether the part is the schema in {@code schema.table.column}, or its dot. A stand-in has no schema. */
    static boolean isSchemaOfColumn(List<Part> level, int index, Collection<Name> relations) {
        return startsColumn(level, index, relations) || startsColumn(level, index - 1, relations);
    }

    private static boolean startsColumn(List<Part> level, int index, Collection<Name> relations) {
        return Parts.at(level, index + 3).is(".")
                && Parts.at(level, index + 1).is(".")
                && Parts.at(level, index) instanceof Word schema
                && level.get(index + 2) instanceof Word table
                && relations.contains(new Name(schema.value(), table.value()));
    }

    static boolean usesWholeRows(List<Part> text, @Nullable Name subject) {
        Set<String> labels = new HashSet<>();
        if (subject != null) {
            labels.addAll(List.of("new", "old", subject.name()));
        }
        Parts.all(text, Relation.class).forEach(relation -> labels.add(relation.label()));
        return Parts.any(
                text,
                (level, i) -> level.get(i) instanceof Word word
                        ? labels.contains(word.value())
                                && !Parts.at(level, i + 1).is(".")
                        : level.get(i) instanceof Relation
                                && Parts.at(level, i + 1).isRound());
    }
}
