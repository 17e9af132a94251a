package dev.pista.engine.workflow.dump;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.catalog.DatabaseSurroundings;
import dev.pista.engine.database.catalog.ServerFacts;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.DefinitionReferences;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Surroundings;
import dev.pista.engine.schema.ddl.DefinitionDdl;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.SourceFile;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** The rare kinds, from files to the server and back. */
class DefinitionsTest {
    private static final List<String> PATH = List.of("public");

    private static final String SUPPORT = """
            CREATE FUNCTION alike(int, text) RETURNS boolean IMMUTABLE RETURN true;
            CREATE FUNCTION on_ddl() RETURNS event_trigger LANGUAGE plpgsql AS 'BEGIN END';
            CREATE FOREIGN DATA WRAPPER base;
            """;

    private static Declarations declare(String sql, TestDatabase database) throws SQLException {
        try (Connection connection = database.connect()) {
            Surroundings surroundings =
                    new DatabaseSurroundings(new ServerFacts(connection), CatalogReader.read(connection, PATH));
            return new SchemaParser()
                    .parse(List.of(new SourceFile("schema.sql", sql)), PATH)
                    .declarations(surroundings);
        }
    }

    private static List<Definition> definitions(String sql, TestDatabase database) throws SQLException {
        Declarations declarations = declare(sql, database);
        assertThat(declarations.diagnostics()).isEmpty();
        return declarations.schema().all(Definition.class);
    }

    private static void assertDeclared(String sql, TestDatabase declaredFor, TestDatabase built) throws SQLException {
        Set<Definition> declared = new HashSet<>(definitions(sql, declaredFor));
        List<Definition> stored = Samples.read(built).schema().all(Definition.class);
        assertThat(stored.stream()
                        .filter(definition -> !declared.remove(definition))
                        .toList())
                .as("instead of %s", declared)
                .isEmpty();
        assertThat(declared).isEmpty();
    }

    @Test
    void filesAndCatalogGiveEqualAttributes() throws Exception {
        String sql = Samples.sql("routines");
        try (TestDatabase empty = TestPostgres.create("");
                TestDatabase built = TestPostgres.create(sql)) {
            assertDeclared(sql, empty, built);
            assertDeclared(sql, built, built);
        }
    }

    @Test
    void bareNamesAreToldFromBuiltInOnesByTheirTypes() throws Exception {
        String sql = """
                CREATE TYPE size AS ENUM ('s');
                CREATE FUNCTION array_append(int, size) RETURNS int RETURN 1;
                CREATE AGGREGATE sum(size) (SFUNC = array_append, STYPE = int);
                CREATE FUNCTION f(int, text) RETURNS boolean RETURN true;
                CREATE FUNCTION f(text, int) RETURNS boolean RETURN true;
                CREATE FUNCTION f(size, size) RETURNS boolean RETURN true;
                CREATE OPERATOR = (FUNCTION = f, LEFTARG = int, RIGHTARG = text, COMMUTATOR = =);
                CREATE OPERATOR = (FUNCTION = f, LEFTARG = text, RIGHTARG = int);
                CREATE OPERATOR = (FUNCTION = f, LEFTARG = size, RIGHTARG = size, NEGATOR = !=, HASHES);
                CREATE OPERATOR <> (FUNCTION = f, LEFTARG = size, RIGHTARG = size);
                CREATE COLLATION numbers (PROVIDER = icu, LOCALE = 'en_US@colNumeric=yes;colCaseFirst=upper');
                CREATE COLLATION german FROM "de-x-icu";
                """;
        try (TestDatabase empty = TestPostgres.create("");
                TestDatabase built = TestPostgres.create(sql)) {
            assertDeclared(sql, empty, built);
        }
    }

    static Stream<Arguments> changesInPlace() {
        return Stream.of(
                Arguments.of("CREATE AGGREGATE a(int) (STYPE = int, SFUNC = %s)", "int4pl", "int4mul, INITCOND = 1"),
                Arguments.of(
                        "CREATE OPERATOR ~= (FUNCTION = alike, LEFTARG = int, RIGHTARG = text, %s)",
                        "RESTRICT = eqsel", "JOIN = eqjoinsel"),
                Arguments.of(
                        "CREATE OPERATOR FAMILY f USING btree; ALTER OPERATOR FAMILY f USING btree ADD %s",
                        "OPERATOR 1 < (int4, int8), FUNCTION 1 btint48cmp(int4, int8)",
                        "OPERATOR 1 <= (int4, int8), OPERATOR 3 = (int4, int8)"),
                Arguments.of(
                        "CREATE TEXT SEARCH DICTIONARY d (TEMPLATE = simple, %s)",
                        "ACCEPT = false, STOPWORDS = english", "STOPWORDS = german"),
                Arguments.of(
                        "CREATE TEXT SEARCH CONFIGURATION c (PARSER = default); ALTER TEXT SEARCH CONFIGURATION c ADD MAPPING FOR %s",
                        "word, int WITH simple", "word, float WITH english_stem"),
                Arguments.of(
                        "CREATE EVENT TRIGGER e ON sql_drop EXECUTE FUNCTION on_ddl(); ALTER EVENT TRIGGER e %s",
                        "ENABLE ALWAYS", "ENABLE"),
                Arguments.of(
                        "CREATE FOREIGN DATA WRAPPER w %s", "VALIDATOR postgresql_fdw_validator", "OPTIONS (add 'x')"),
                Arguments.of(
                        "CREATE SERVER s %s",
                        "VERSION '1' FOREIGN DATA WRAPPER base OPTIONS (a '1', b '2')",
                        "FOREIGN DATA WRAPPER base OPTIONS (b '3', c '4')"));
    }

    @ParameterizedTest
    @MethodSource("changesInPlace")
    void alteringReachesTheOtherDefinition(String template, String before, String after) throws Exception {
        String wanted = SUPPORT + template.replace("%s", after);
        try (TestDatabase database = TestPostgres.create(SUPPORT + template.replace("%s", before))) {
            Schema current = Samples.read(database).schema();
            for (Definition definition : definitions(wanted, database)) {
                DefinitionDdl.alter((Definition) requireNonNull(current.get(definition.id())), definition)
                        .forEach(database::execute);
            }
            assertDeclared(wanted, database, database);
        }
    }

    @Test
    void referencesCoverWhatTheServerRecords() throws Exception {
        try (TestDatabase database = TestPostgres.create(Samples.sql("routines"))) {
            Snapshot snapshot = Samples.read(database);
            for (Definition definition : snapshot.schema().all(Definition.class)) {
                List<Name> recorded = snapshot.dependencies().needs(definition.id()).stream()
                        .filter(id -> id.kind() != Kind.SCHEMA)
                        .map(ObjectId::qualifiedName)
                        .toList();

                assertThat(DefinitionReferences.of(definition).stream()
                                .map(ObjectId::qualifiedName)
                                .collect(Collectors.toSet()))
                        .as("%s", definition.id())
                        .containsAll(recorded)
                        .allMatch(
                                name -> !name.schema().isEmpty() || name.name().equals("nowhere"));
            }
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            CREATE AGGREGATE a(int) (STYPE = int)                               | SFUNC must be given
            CREATE AGGREGATE a(int) (SFUNC = int4pl, STYPE = int, INITCON = 1)  | unknown setting INITCON
            CREATE AGGREGATE a(int) (SFUNC = int4pl, STYPE = int, PARALLEL = x) | PARALLEL cannot be X
            CREATE CAST (int AS json) WITH FUNCTION to_json                     | give the argument types of function to_json
            CREATE COLLATION c FROM nowhere                                     | collation nowhere does not exist
            CREATE SERVER s                                                     | expected FOREIGN DATA WRAPPER
            """)
    void mistakesAreErrorsWithTheirLine(String statement, String message) throws Exception {
        try (TestDatabase database = TestPostgres.create("")) {
            assertThat(declare("\n" + statement, database).errors())
                    .singleElement()
                    .satisfies(error -> {
                        assertThat(error.message()).isEqualTo(message);
                        assertThat(requireNonNull(error.position()).line()).isEqualTo(2);
                    });
        }
    }
}
