package dev.pista.engine.database.catalog;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Extension;
import dev.pista.engine.schema.Grant;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectClass;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.TableSize;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.schema.ddl.ExtensionMemberDdl;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import dev.pista.engine.text.syntax.Node;
import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * What plans need to know that neither the files nor a snapshot say. Each fact is asked of the server when it is first
 * needed, and then remembered. The names are those in the database, and the connection is in autocommit mode.
 */
public final class ServerFacts {
    /** The careful answers that can be given without a server. It remembers nothing, so threads may share it. */
    public static final ServerFacts NONE = new ServerFacts(null);

    /** Where a sequence stands. */
    public record Counter(long value, boolean used) {}

    public enum Role {
        MISSING,
        OTHER,
        /** The connected role has its privileges, and so may alter what it owns. */
        OURS
    }

    /** An object that belongs to an extension, with what any role holds on it. */
    public record Member(Name name, String owner, List<Grant> grants) {}

    /** A relation outside the snapshot, with what it reads if it is a view. */
    public record Outsider(char relkind, @Nullable TableSize size, List<Name> reads) {}

    /** Whether any function or operator of one name is volatile, and whether any is an aggregate or returns a set. */
    private record Callable(boolean isVolatile, boolean spansRows) {}

    private static final String NAMES = """
            SELECT kind, n.nspname, array_agg(name::text) AS names FROM (
                SELECT 'TYPE', typnamespace, typname FROM pg_type
                UNION ALL SELECT 'TABLE', relnamespace, relname FROM pg_class WHERE relkind NOT IN ('i', 'I', 't')
                UNION ALL SELECT 'ROUTINE', pronamespace, proname FROM pg_proc
                UNION ALL SELECT 'OPERATOR', oprnamespace, oprname FROM pg_operator
                UNION ALL SELECT 'COLLATION', collnamespace, collname FROM pg_collation
                UNION ALL SELECT 'OPERATOR_CLASS', opcnamespace, opcname FROM pg_opclass
                UNION ALL SELECT 'OPERATOR_FAMILY', opfnamespace, opfname FROM pg_opfamily
                UNION ALL SELECT 'TEXT_SEARCH_PARSER', prsnamespace, prsname FROM pg_ts_parser
                UNION ALL SELECT 'TEXT_SEARCH_TEMPLATE', tmplnamespace, tmplname FROM pg_ts_template
                UNION ALL SELECT 'TEXT_SEARCH_DICTIONARY', dictnamespace, dictname FROM pg_ts_dict
                UNION ALL SELECT 'TEXT_SEARCH_CONFIGURATION', cfgnamespace, cfgname FROM pg_ts_config
            ) object(kind, schema, name) JOIN pg_namespace n ON n.oid = schema
            WHERE n.nspname !~ '^pg_(toast|temp)' GROUP BY 1, 2""";

    /** Every function and operator by name. Built-in ones have no schema. */
    private static final String CALLABLES = """
            SELECT CASE WHEN nspname = 'pg_catalog' THEN '' ELSE nspname END AS schema, name,
                   bool_or(provolatile = 'v') AS volatile, bool_or(spans_rows) AS spans_rows
            FROM (SELECT pronamespace AS namespace, proname AS name, provolatile, prokind = 'a' OR proretset AS spans_rows FROM pg_proc
                  UNION ALL
                  SELECT oprnamespace, oprname, provolatile, false FROM pg_operator JOIN pg_proc p ON p.oid = oprcode) AS callable
            JOIN pg_namespace n ON n.oid = namespace GROUP BY 1, 2""";

    private static final String REQUIREMENTS = """
            SELECT v.name, v.requires::text[] AS requires FROM pg_available_extension_versions() v
            JOIN pg_available_extensions() e ON (e.name, e.default_version) = (v.name, v.version) WHERE v.requires IS NOT NULL""";

    /** The script that installs the nearest version, and those that update it from there. */
    private static final String EXTENSION_SCRIPT = """
            WITH wanted AS (
              SELECT name::text, coalesce(%2$s, default_version) AS version, setting || '/extension/' || name || '--' AS stem
              FROM pg_available_extensions, (SELECT setting FROM pg_config WHERE name = 'SHAREDIR') share
              WHERE name = %1$s),
            route AS (
              SELECT stem, string_to_array(path, '--') AS versions
              FROM wanted, LATERAL (SELECT version AS source, version AS path
                UNION ALL SELECT source, path FROM pg_extension_update_paths(name) WHERE target = version) way
              WHERE path IS NOT NULL AND pg_stat_file(stem || source || '.sql', true) IS DISTINCT FROM NULL
              ORDER BY length(path) LIMIT 1)
            SELECT coalesce(string_agg(
              pg_read_file(stem || concat_ws('--', versions[i - 1], versions[i]) || '.sql'), chr(10) ORDER BY i), '')
            FROM route, generate_subscripts(versions, 1) i""";

    private static final String UNVALIDATED_NOT_NULLS = """
            SELECT nspname, relname, attname, conname FROM pg_constraint
            JOIN pg_class c ON c.oid = conrelid
            JOIN pg_namespace n ON n.oid = relnamespace
            JOIN pg_attribute ON attrelid = conrelid AND attnum = conkey[1]
            WHERE contype = 'n' AND NOT convalidated""";

    private static final String SUBSCRIBED = """
            SELECT nspname, relname FROM pg_subscription_rel
            JOIN pg_class c ON c.oid = srrelid JOIN pg_namespace n ON n.oid = relnamespace""";

    private static final String REPEATED_NOT_NULL = """
            EXISTS (SELECT FROM pg_constraint k JOIN pg_attribute ON attrelid = k.conrelid AND attnum = k.conkey[1]
                    WHERE k.conrelid = to_regclass(%s) AND attname = %s AND k.contype = 'n' AND k.conislocal AND k.coninhcount > 0
                      AND NOT EXISTS (SELECT FROM pg_inherits JOIN pg_constraint p ON p.conrelid = inhparent
                                      WHERE inhrelid = k.conrelid AND p.conname = k.conname))""";

    private static final String ROLES = "SELECT rolname, pg_has_role(oid, 'USAGE') AS ours FROM pg_roles";

    private static final String WITHOUT_TOAST = """
            SELECT nspname, relname FROM pg_class JOIN pg_namespace n ON n.oid = relnamespace
            WHERE relkind IN ('r', 'm') AND reltoastrelid = 0""";

    private static final String OUTSIDER = """
            SELECT c.relkind, c.reltuples::int8 AS rows,
                   (c.relpages::int8 + coalesce(t.relpages, 0)) * current_setting('block_size')::int8 AS bytes,
                   ARRAY(SELECT DISTINCT ARRAY[rn.nspname, r.relname]::text[]
                         FROM pg_rewrite w
                         JOIN pg_depend d ON d.classid = 'pg_rewrite'::regclass AND d.objid = w.oid
                         JOIN pg_class r ON d.refclassid = 'pg_class'::regclass AND r.oid = d.refobjid
                         JOIN pg_namespace rn ON rn.oid = r.relnamespace
                         WHERE w.ev_class = c.oid AND r.oid <> c.oid AND c.relkind = 'v') AS reads
            FROM pg_class c
            JOIN pg_namespace n ON n.oid = c.relnamespace
            LEFT JOIN pg_class t ON t.oid = c.reltoastrelid
            WHERE n.nspname = %s AND c.relname = %s AND c.relkind IN ('r', 'p', 'f', 'm', 'v')""";

    private final @Nullable Connection connection;
    private final TypeFacts types = new TypeFacts(this);
    private final Map<String, Map<?, ?>> answers = new HashMap<>();
    private final Map<String, List<String>> peeks = new HashMap<>();
    private final Map<String, Optional<String>> probes = new HashMap<>();
    private final Map<ObjectId, Optional<Definition>> definitions = new HashMap<>();

    public ServerFacts(@Nullable Connection connection) {
        this.connection = connection;
    }

    public boolean isOffline() {
        return connection == null;
    }

    public TypeFacts types() {
        return types;
    }

    public Role role(String name) {
        return ask("the roles", ROLES, row -> Map.entry(row.text("rolname"), row.flag("ours") ? Role.OURS : Role.OTHER))
                .getOrDefault(name, isOffline() ? Role.OURS : Role.MISSING);
    }

    /** Whether a role may select from the whole of a relation. */
    public boolean mayRead(String role, Name relation) {
        String condition =
                "(SELECT rolsuper OR has_table_privilege(oid, to_regclass(%s), 'SELECT') FROM pg_roles WHERE rolname = %s)"
                        .formatted(literal(relation.sql()), literal(role));
        return isOffline() || holds("the privileges on " + relation, condition);
    }

    /** Whether a subscription writes to the table. It knows the table by its OID, and would miss a successor. */
    public boolean isSubscribed(Name table) {
        return ask(
                        "the subscriptions",
                        SUBSCRIBED,
                        row -> Map.entry(new Name(row.text("nspname"), row.text("relname")), true))
                .containsKey(table);
    }

    /** The check that a concurrent detach added before it was cut short, known by the transaction that made both. */
    public Optional<String> checkOfUnfinishedDetach(Name partition) {
        return peek("SELECT conname FROM pg_constraint c JOIN pg_inherits h ON inhrelid = conrelid AND c.xmin = h.xmin"
                        + " WHERE inhdetachpending AND contype = 'c' AND conrelid = to_regclass("
                        + literal(partition.sql()) + ")")
                .stream()
                .findFirst();
    }

    /** Whether an object is known to have been made before another of its kind. */
    public boolean isOlder(ObjectId one, ObjectId other) {
        return holds("the age of " + one, birth(one) + " < " + birth(other));
    }

    /** The server goes through all its extensions' scripts to answer, so ask only when one is to be created. */
    public List<String> requiredExtensions(String extension) {
        return ask("the server's extensions", REQUIREMENTS, row -> Map.entry(row.text("name"), row.texts("requires")))
                .getOrDefault(extension, List.of());
    }

    /** Whether the server can install the version of an extension or, if another is present, update to it. */
    public boolean canReach(Extension wanted, @Nullable String present) {
        String version = literal(requireNonNullElse(wanted.version(), ""));
        String way = present == null
                ? "pg_available_extension_versions WHERE name = e.name AND version = " + version
                : "pg_extension_update_paths(e.name) WHERE path IS NOT NULL AND source = " + literal(present)
                        + " AND target = " + version;
        return holds(
                "the versions of " + wanted.id(),
                "(SELECT EXISTS (SELECT FROM " + way + ") FROM pg_available_extensions e WHERE e.name = "
                        + literal(wanted.name()) + ")");
    }

    public Collection<Member> members(List<String> extensions, ObjectClass objects) {
        Map<Long, Member> found = new HashMap<>();
        return ask("the members of extensions", ExtensionMemberDdl.privileges(extensions, objects), row -> {
                    Member read = new Member(
                            new Name(row.text("nspname"), row.text("name")), row.text("owner"), new ArrayList<>());
                    Member member = found.computeIfAbsent(row.number("oid"), oid -> read);
                    if (row.optionalText("privilege_type") != null) {
                        member.grants()
                                .add(new Grant(row.text("role"), row.text("privilege_type"), row.flag("is_grantable")));
                    }
                    return Map.entry(row.number("oid"), member);
                })
                .values();
    }

    /** The name of the column's {@code NOT NULL} if that is {@code NOT VALID}, where a snapshot shows none. */
    public Optional<String> unvalidatedNotNull(ObjectId column) {
        return Optional.ofNullable(ask(
                        "the catalog",
                        UNVALIDATED_NOT_NULLS,
                        row -> Map.entry(
                                ObjectId.member(
                                        Kind.COLUMN,
                                        new Name(row.text("nspname"), row.text("relname")),
                                        row.text("attname")),
                                row.text("conname")))
                .get(column));
    }

    /** Whether a child has declared an inherited {@code NOT NULL} itself too, under another name than its parent's. */
    public boolean repeatsNotNull(ObjectId column) {
        return holds(
                "the constraints of " + column.parentName(),
                REPEATED_NOT_NULL.formatted(literal(column.parentName().sql()), literal(column.name())));
    }

    /** The members of an installed extension that have a name in a schema. */
    public List<ObjectId> memberIds(String extension) {
        return NamedObjects.membersOf(this, extension);
    }

    /** What the server runs to create an extension; empty if the connected role may not read the server's files. */
    public String script(Extension extension) {
        String version = extension.version() == null ? "NULL" : literal(extension.version());
        return String.join("", peek(EXTENSION_SCRIPT.formatted(literal(extension.name()), version)));
    }

    /** Whether a table or materialized view is known to have no TOAST table. */
    public boolean lacksToast(Name relation) {
        return ask(
                        "the catalog",
                        WITHOUT_TOAST,
                        row -> Map.entry(new Name(row.text("nspname"), row.text("relname")), true))
                .containsKey(relation);
    }

    /** It takes no lock on the relation. */
    public Optional<Outsider> outsider(Name name) {
        String sql = OUTSIDER.formatted(literal(name.schema()), literal(name.name()));
        return Optional.ofNullable(ask(name.toString(), sql, row -> {
                    TableSize size = row.number("rows") < 0
                            ? null
                            : new TableSize(row.number("rows"), row.number("bytes"), null);
                    return Map.entry(name, new Outsider(row.code("relkind"), size, row.names("reads")));
                })
                .get(name));
    }

    /** Whether any function or operator of this name is volatile; null if there is none. */
    public @Nullable Boolean anyVolatile(Name name) {
        return callable(name).map(Callable::isVolatile).orElse(null);
    }

    /** Whether any function of this name is an aggregate or returns a set. */
    public boolean anySpansRows(Name name) {
        return callable(name).filter(Callable::spansRows).isPresent();
    }

    /** Empty if it cannot be read. The server itself still refuses bounds that leave the counter out. */
    public Optional<Counter> counter(Name sequence) {
        List<String> row = peek("SELECT last_value, is_called FROM " + sequence.sql());
        return row.isEmpty()
                ? Optional.empty()
                : Optional.of(new Counter(Long.parseLong(row.get(0)), row.get(1).equals("t")));
    }

    /** Whether a table is known to have a row that meets the condition. */
    public boolean holdsRowWhere(Name table, String condition) {
        return !peek("SELECT true FROM " + table + " WHERE " + condition + " LIMIT 1")
                .isEmpty();
    }

    /** Whether row security hides rows of a table from the connected role. */
    public boolean hidesRows(Name table) {
        return peek("SELECT row_security_active(" + literal(table.sql()) + "::regclass)")
                .contains("t");
    }

    /** The bytes that a table takes on disk with its partitions and indexes; empty if that cannot be read. */
    public Optional<Long> diskUse(Name table) {
        String sql =
                "SELECT coalesce((SELECT sum(pg_total_relation_size(relid)) FROM pg_partition_tree(%1$s)), pg_total_relation_size(%1$s))";
        return peek(sql.formatted(literal(table.sql()))).stream().findFirst().map(Long::valueOf);
    }

    /** Whether a table is known, or must be feared, to have rows. */
    public boolean holdsRows(Name table) {
        String sql = "SELECT row_security_active(%s::regclass) OR EXISTS (SELECT FROM %s)"
                .formatted(literal(table.sql()), table.sql());
        return !peek(sql).contains("f");
    }

    /**
     * Whether the expression is still volatile once the server has inlined its functions and folded its constants;
     * empty if the server cannot plan it. A condition that names no column is tested once, unless it is volatile.
     */
    public Optional<Boolean> isVolatile(Expression expression, List<String> searchPath) {
        String explain =
                "EXPLAIN (COSTS OFF, FORMAT JSON) SELECT FROM pg_catalog.generate_series(1, 2) WHERE pg_catalog.num_nulls(("
                        + expression + ")) = 0";
        return probe(explain, searchPath).map(plan -> plan.contains("\"Filter\": "));
    }

    /** Whether an expression that is not volatile is known to give null. */
    public boolean isNull(Expression expression, List<String> searchPath) {
        return !(expression.syntax().root().uncast() instanceof Node.Constant)
                && probe("SELECT pg_catalog.num_nulls((" + expression + "))", searchPath)
                        .equals(Optional.of("1"));
    }

    /** How two constants compare as values of a type; empty if the server cannot say. */
    public Optional<Integer> compare(String left, String right, TypeRef type, @Nullable Name collation) {
        String first =
                "CAST(" + literal(left) + " AS " + type + ")" + (collation == null ? "" : " COLLATE " + collation);
        String second = "CAST(" + literal(right) + " AS " + type + ")";
        String sql = "SELECT (%1$s > %2$s)::int - (%1$s < %2$s)::int".formatted(first, second);
        return probe(sql, List.of()).map(Integer::valueOf);
    }

    /** Whether the database has an object of the name, in whatever schema and whoever made it. */
    boolean has(Kind kind, Name name) {
        return ask(
                        "the names in the database",
                        NAMES,
                        row -> Map.entry(
                                List.of(row.text("kind"), row.text("nspname")), Set.copyOf(row.texts("names"))))
                .getOrDefault(List.of(kind.name(), schemaOf(name)), Set.of())
                .contains(name.name());
    }

    @Nullable
    Definition textSearchConfiguration(Name name) {
        return definition(
                ObjectId.of(Kind.TEXT_SEARCH_CONFIGURATION, name),
                reader -> reader.configurations(isNamed("c.cfgnamespace", "c.cfgname", name)));
    }

    @Nullable
    Definition collation(Name name) {
        return definition(
                ObjectId.of(Kind.COLLATION, name),
                reader -> reader.collations(isNamed("collnamespace", "collname", name)
                        + " AND collencoding IN (-1, pg_char_to_encoding(getdatabaseencoding()))"));
    }

    Connection connection() {
        return requireNonNull(connection);
    }

    /** The rows of a query of the catalog, by key; none without a server. */
    @SuppressWarnings("unchecked") // One query is always read in one way.
    <K, V> Map<K, V> ask(String subject, String sql, Query.Reader<Map.Entry<K, V>> reader) {
        return isOffline()
                ? Map.of()
                : (Map<K, V>) answers.computeIfAbsent(sql, unasked -> {
                    Map<K, V> found = new HashMap<>();
                    Batch.ask(connection(), subject, List.of(new Query(sql, row -> {
                        Map.Entry<K, V> entry = reader.read(row);
                        found.put(entry.getKey(), entry.getValue());
                    })));
                    return found;
                });
    }

    /** Whether the server finds a condition true; false without a server. */
    boolean holds(String subject, String condition) {
        return ask(subject, "SELECT " + condition + " AS holds", row -> Map.entry(condition, row.flag("holds")))
                .containsValue(true);
    }

    private Optional<Callable> callable(Name name) {
        return Optional.ofNullable(ask(
                        "the server's functions",
                        CALLABLES,
                        row -> Map.entry(
                                new Name(row.text("schema"), row.text("name")),
                                new Callable(row.flag("volatile"), row.flag("spans_rows"))))
                .get(name));
    }

    /** The first row of a query of a user's relation; empty if that is locked or may not be read. */
    private List<String> peek(String sql) {
        return isOffline()
                ? List.of()
                : peeks.computeIfAbsent(sql, unasked -> {
                    try {
                        return Rows.of(connection(), sql).stream().findFirst().orElse(List.of());
                    } catch (SQLException notReadable) {
                        return List.of();
                    }
                });
    }

    /** Both statements go in one round trip and so in one transaction, which ends the setting. */
    private Optional<String> probe(String sql, List<String> searchPath) {
        String script = "SELECT pg_catalog.set_config('search_path', %s, true); %s"
                .formatted(literal(Quoting.quoteAll(searchPath)), sql);
        return isOffline() ? Optional.empty() : probes.computeIfAbsent(script, this::attempt);
    }

    private Optional<String> attempt(String script) {
        try (Statement statement = connection().createStatement()) {
            statement.setEscapeProcessing(false);
            statement.execute(script);
            statement.getMoreResults();
            ResultSet rows = statement.getResultSet();
            return rows.next() ? Optional.ofNullable(rows.getString(1)) : Optional.empty();
        } catch (SQLException e) {
            // Class 57 is a cancel or a shutdown, and 08 a lost connection. Anything else means that the text names
            // what is not there yet.
            if (Objects.toString(e.getSQLState(), "").matches("(57|08).*")) {
                throw new PistaException("failed to explain the plan: " + e.getMessage(), e);
            }
            return Optional.empty();
        }
    }

    /** A number that grows with each object that is made, or null for the kinds that are not looked up. */
    private static String birth(ObjectId id) {
        String parent = "to_regclass(" + literal(id.parentName().sql()) + ")";
        return switch (id.kind()) {
            case TABLE, VIEW, INDEX, SEQUENCE -> "to_regclass(" + literal(id.label()) + ")::oid";
            case TYPE -> "to_regtype(" + literal(id.label()) + ")::oid";
            case COLUMN ->
                "(SELECT attnum FROM pg_attribute WHERE attrelid = " + parent + " AND attname = " + literal(id.name())
                        + ")";
            case CONSTRAINT ->
                "(SELECT oid FROM pg_constraint WHERE conrelid = " + parent + " AND conname = " + literal(id.name())
                        + ")";
            case POLICY ->
                "(SELECT oid FROM pg_policy WHERE polrelid = " + parent + " AND polname = " + literal(id.name()) + ")";
            case TRIGGER ->
                "(SELECT oid FROM pg_trigger WHERE tgrelid = " + parent + " AND tgname = " + literal(id.name()) + ")";
            default -> "NULL::oid";
        };
    }

    private @Nullable Definition definition(ObjectId id, Function<TextReader, Query> query) {
        return definitions
                .computeIfAbsent(id, missing -> {
                    CatalogContents reading = new CatalogContents(Survey.ofSchemaNames(connection()), false);
                    Batch.ask(connection(), id.toString(), List.of(query.apply(new TextReader(reading))));
                    return reading.objects().stream()
                            .map(Definition.class::cast)
                            .findFirst();
                })
                .orElse(null);
    }

    private static String isNamed(String schemaColumn, String nameColumn, Name name) {
        return schemaColumn + " = (SELECT oid FROM pg_namespace WHERE nspname = " + literal(schemaOf(name)) + ") AND "
                + nameColumn + " = " + literal(name.name());
    }

    private static String schemaOf(Name name) {
        return name.schema().isEmpty() ? "pg_catalog" : name.schema();
    }
}
