package dev.pista.engine.diff.spelling;

import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.diff.spelling.CheckedText.Place;
import dev.pista.engine.diff.spelling.Part.Group;
import dev.pista.engine.diff.spelling.Part.Relation;
import dev.pista.engine.diff.spelling.Part.Text;
import dev.pista.engine.diff.spelling.Part.Verbatim;
import dev.pista.engine.diff.spelling.Part.Word;
import dev.pista.engine.schema.Attribute;
import dev.pista.engine.schema.Domain;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Rule;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.Quoting;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A declared text as a query that the server can analyze today. Each relation is replaced by the columns that the plan
 * leaves it, a new or changed view by its own query, and a type that is not there yet by one that is.
 */
final class Trial {
    /** Finds the trial of a new or changed view; null if it has none. */
    interface Views {
        @Nullable
        Trial of(View view);
    }

    /** Each trial repeats the views under it, so a tall stack of new views must be cut short. */
    static final int MAX_VIEWS = 40;

    final CheckedText text;
    final List<String> path;
    final List<Part> parts;
    final Doubts doubts = new Doubts();

    /** The new or changed views that it reads, each after those that it reads in turn. */
    final Set<Trial> views = new LinkedHashSet<>();

    private final PlannedSchema planned;
    private final VisibleObjects vocabulary;
    private final Views known;
    private final PartWriter writer;
    private final Set<String> words;
    private final Set<Name> relations = new LinkedHashSet<>();
    private final boolean allColumns;
    private final String sql;

    Trial(CheckedText text, List<Part> parts, List<String> path, PlannedSchema planned, Views known) {
        this.text = text;
        this.parts = parts;
        this.path = path;
        this.planned = planned;
        this.known = known;
        vocabulary = planned.vocabulary();
        writer = new PartWriter(vocabulary, this::standIn);
        words = Parts.words(parts);
        Optional.ofNullable(text.relation()).ifPresent(relations::add);
        Parts.all(parts, Relation.class).stream().filter(Relation::known).forEach(read -> relations.add(read.name()));
        boolean wholeRows = StandIns.usesWholeRows(parts, text.relation()) || hasStarAsValue();
        allColumns = wholeRows || Parts.hasStar(parts);
        noteDoubts(wholeRows);
        sql = withStandIns(new TrialCalls(planned, path, doubts).replace(asQuery(withEnumValues(parts))));
        doubts.columns |= views.size() > MAX_VIEWS;
    }

    /** The server analyzes a {@code WITH} query that nothing reads, but neither plans nor runs it. */
    Probe probe() {
        return probe("TABLE " + ownName());
    }

    /** Fails as ambiguous if two of a view's columns have one name. */
    Probe probeForRepeatedColumns() {
        return probe("SELECT FROM " + ownName() + " AS a NATURAL JOIN " + ownName() + " AS b");
    }

    /** The text as it is written, and as {@link #probe} has it, behind a missing table: only bad grammar comes first. */
    List<Probe> probesForGrammar() {
        String written = writer.sql(PartReader.tokens(text.text().syntax(), new Names(vocabulary, path, true)));
        return Stream.of((text.place() == Place.QUERY ? "EXISTS (" : "(") + written + ")", "EXISTS (" + sql + ")")
                .map(condition -> Probe.explain("SELECT FROM pg_catalog.\"pista none\" WHERE " + condition, List.of()))
                .toList();
    }

    private Probe probe(String select) {
        String queries = Stream.concat(views.stream(), Stream.of(this))
                .map(Trial::asWithQuery)
                .collect(joining(", "));
        return Probe.explain(
                "WITH \"pista\" AS (WITH " + queries + " " + select + ") SELECT",
                path.stream().map(vocabulary.back()::schema).toList());
    }

    private String asWithQuery() {
        List<String> names = text.owner() instanceof View view ? view.columnNames() : List.of();
        return ownName() + (names.isEmpty() ? "" : "(" + Quoting.quoteAll(names) + ")") + " AS (" + sql + ")";
    }

    /** A view's is the same in each plan, so that the results of probes can be kept. */
    private String ownName() {
        return text.owner() instanceof View view
                ? quote(Integer.toHexString(view.name().hashCode()) + " "
                        + view.name().name())
                : "\"pista text\"";
    }

    private List<Part> asQuery(List<Part> value) {
        TypeRef type = text.type();
        return switch (text.place()) {
            case QUERY -> value;
            case DEFAULT -> Parts.fill("SELECT %", assigned(value));
            case ROW_VALUE, RETYPE_USING, BACKFILL -> Parts.fill("SELECT % FROM %", assigned(value), ownRow());
            case ROW_CONDITION, POLICY -> Parts.fill("SELECT FROM % WHERE (%)", ownRow(), value);
            case DOMAIN_CHECK ->
                Parts.fill(
                        "SELECT FROM (SELECT %) AS d WHERE (%)",
                        TrialCalls.column(new Attribute("value", baseOfDomain(requireNonNull(type)), null)), value);
            case EVENT_CONDITION -> Parts.fill("SELECT FROM % WHERE (%)", eventRows(), value);
            case RULE_ACTION ->
                Parts.fill("SELECT % FROM %", Parts.rows(Writes.asQueries(value, vocabulary)), eventRows());
            case ROUTINE_BODY ->
                StandardBodies.asQuery(value, (Routine) text.owner(), vocabulary, writer, query -> query);
        };
    }

    private TypeRef baseOfDomain(TypeRef domain) {
        return planned.type(domain.name()) instanceof Domain declared ? declared.base() : domain;
    }

    /** What cannot be cast cannot be assigned either. */
    private List<Part> assigned(List<Part> value) {
        TypeRef type = text.type();
        return type == null || CallStandIns.isPseudoType(type)
                ? List.of(Group.round(value))
                : Parts.cast(value, type.isBuiltIn("interval") ? type : type.withoutModifier());
    }

    /** Without the table's name where that is not needed, the same check on many tables is one probe. */
    private List<Part> ownRow() {
        String name = requireNonNull(text.relation()).name();
        return row(words.contains(name) ? name : "pista");
    }

    private List<Part> eventRows() {
        String event = text.owner() instanceof Rule rule ? rule.event() : "";
        return switch (event) {
            case "INSERT" -> row("new");
            case "DELETE" -> row("old");
            default -> Parts.joined(List.of(row("old"), row("new")));
        };
    }

    private List<Part> row(String label) {
        Name name = requireNonNull(text.relation());
        return List.of(new Relation(name, vocabulary.futureRelation(name) != null, true, false, label));
    }

    private String withStandIns(List<Part> query) {
        Set<String> withNames = Parts.withNames(query);
        Map<String, String> shadows = new LinkedHashMap<>();
        String select = writer.sql(Parts.replace(query, (level, i) -> {
            if (!(level.get(i) instanceof Relation relation) || !relation.known()) {
                return StandIns.isSchemaOfColumn(level, i, relations) ? List.of() : List.of(level.get(i));
            }
            String alias = " AS " + quote(relation.label());
            if (relation.qualified() || !withNames.contains(relation.name().name())) {
                return List.of(new Verbatim(standIn(relation.name()) + alias));
            }
            // It may mean the query's own WITH, so the server must choose between the two.
            String name = quote(relation.name().name());
            if (!relation.name().equals(text.owner().id().qualifiedName()) || text.place() != Place.QUERY) {
                shadows.computeIfAbsent(name, shadow -> name + " AS " + standIn(relation.name()));
            }
            return List.of(new Verbatim(name + alias));
        }));
        return shadows.isEmpty()
                ? select
                : "WITH " + String.join(", ", shadows.values()) + " SELECT * FROM (" + select + ") AS s";
    }

    private String standIn(Name relation) {
        SchemaObject object = vocabulary.futureRelation(relation);
        doubts.types |= planned.unread().mayCreate(relation.name());
        doubts.columns |= planned.unread().mayGiveUnknownColumns(relation.name());
        if (planned.isChangedView(object)) {
            return changedView((View) requireNonNull(object));
        }
        List<List<Part>> columns = new ArrayList<>();
        for (Attribute column : columns(relation)) {
            if (allColumns || words.contains(column.name())) {
                columns.add(TrialCalls.column(column));
            } else if (text.place() == Place.QUERY) {
                // Only for the server's hint at a column that was meant.
                columns.add(TrialCalls.column(new Attribute(column.name(), TypeRef.TEXT, null)));
            }
        }
        StandIns.SYSTEM_COLUMNS.forEach((name, type) -> {
            if (words.contains(name) && (!(object instanceof View view) || view.materialized())) {
                doubts.names.add(name);
                doubts.types = true;
                doubts.scopes = true;
                if (!allColumns) {
                    columns.add(TrialCalls.column(new Attribute(name, TypeRef.builtIn(type), null)));
                }
            }
        });
        return "(SELECT " + writer.sql(Parts.joined(columns)) + ")";
    }

    private String changedView(View view) {
        Trial other = known.of(view);
        if (other == null || !other.path.equals(path)) {
            doubts.columns = true;
            return "(SELECT)";
        }
        doubts.addAll(other.doubts);
        doubts.names.addAll(StandIns.SYSTEM_COLUMNS.keySet());
        views.addAll(other.views);
        views.add(other);
        return "(TABLE " + other.ownName() + ")";
    }

    /** Halfway through a plan, a table has its old columns and its new ones, and each of them either type. */
    private Collection<Attribute> columns(Name relation) {
        if (!text.place().isTransitional()) {
            return vocabulary.futureColumns(relation);
        }
        Map<String, Attribute> columns = new LinkedHashMap<>();
        vocabulary.currentColumns(relation).forEach(column -> columns.put(column.name(), column));
        for (Attribute column : vocabulary.futureColumns(relation)) {
            Attribute old = columns.putIfAbsent(column.name(), column);
            boolean converted = text.place() == Place.RETYPE_USING
                    && column.name().equals(text.owner().id().name());
            doubts.types |=
                    old != null && !converted && !old.type().equals(column.type()) && words.contains(column.name());
        }
        return columns.values();
    }

    private TypeRef standIn(TypeRef type) {
        if (TypeNames.isBuiltIn(type)) {
            return type;
        } else if (planned.isSettled(type)) {
            return vocabulary.back().apply(type);
        }
        SchemaObject declared = planned.type(type.name());
        if (declared == null
                && PlannedSchema.places(type.name(), path).stream()
                        .anyMatch(place -> planned.isOutside(Kind.TYPE, place))) {
            return type;
        }
        doubts.types = true;
        TypeRef base = vocabulary.baseType(type);
        if (declared instanceof Domain && !vocabulary.isDomain(base.element())) {
            return standIn(base);
        }
        // Its fields become columns where a function in FROM returns it.
        if (declared == null || declared instanceof View) {
            doubts.columns |= words.contains("unnest");
        } else {
            SettledTypes.partsOf(declared).forEach(field -> doubts.names.add(field.name()));
        }
        return new TypeRef(TypeRef.TEXT.name(), "", type.array());
    }

    /**
     * {@code NULL} does as well as a value that an enum has yet to get. One that it loses gets a space, which makes it
     * invalid for the enum and leaves it valid for text.
     */
    private List<Part> withEnumValues(List<Part> written) {
        Map<String, Boolean> changed = planned.changedEnumValues();
        return changed.isEmpty()
                ? written
                : Parts.replace(written, (level, i) -> {
                    if (!(level.get(i) instanceof Text constant)) {
                        return List.of(level.get(i));
                    }
                    Boolean added = changed.get(constant.value());
                    if (added == null) {
                        // It may be an array or a row that holds such a value.
                        doubts.types |= changed.keySet().stream().anyMatch(constant.value()::contains);
                        return List.of(constant);
                    }
                    boolean stays =
                            text.place().isTransitional() || planned.unread().mayCreate(constant.value());
                    return List.of(added ? Word.keyword("null") : stays ? constant : new Text(constant.value() + " "));
                });
    }

    private void noteDoubts(boolean wholeRows) {
        boolean writes = text.place().holdsStatements()
                && Stream.of("insert", "update", "delete", "merge").anyMatch(words::contains);
        doubts.scopes = writes;
        doubts.types = wholeRows || writes || planned.meaningsChange();
        if (writes && words.contains("returning")) {
            doubts.columns = words.contains("old") || words.contains("new");
        }
        if (wholeRows) {
            // The row of a stand-in is a record, whose fields the server can lose sight of.
            relations.forEach(
                    name -> vocabulary.futureColumns(name).forEach(column -> doubts.names.add(column.name())));
            doubts.columns |=
                    words.contains("unnest") || words.stream().anyMatch(word -> word.contains("populate_record"));
        }
        doubts.grouping = words.contains("group") && mayGroupByPrimaryKey();
    }

    private boolean hasStarAsValue() {
        return Parts.any(
                parts,
                (level, i) -> level.get(i).is("*")
                        && Parts.at(level, i - 1).is(".")
                        && (Parts.find(level, 0, "select") > i
                                || !Parts.isStar(level, i)
                                || !Set.of("", ",", "from")
                                        .contains(Parts.at(level, i + 1).keyword())));
    }

    private boolean mayGroupByPrimaryKey() {
        Set<String> columns = new HashSet<>();
        relations.forEach(name -> vocabulary.futureColumns(name).forEach(column -> columns.add(column.name())));
        Set<String> grouped = new HashSet<>();
        Parts.walk(parts, (level, i) -> {
            if (Parts.keywordAt(level, i).equals("group")) {
                List<Part> clause = level.subList(i + 1, Parts.find(level, i + 1, Parts.LATER_CLAUSES));
                // A number or an alias may stand for any column.
                boolean plain = Parts.split(Parts.from(clause, 1), ",").stream()
                        .allMatch(item ->
                                Parts.at(item, item.size() - 1) instanceof Word last && columns.contains(last.value()));
                grouped.addAll(plain ? Parts.words(clause) : columns);
            }
        });
        return relations.stream()
                .flatMap(name -> planned.primaryKey(name).stream())
                .anyMatch(grouped::containsAll);
    }
}
