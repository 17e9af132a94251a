package dev.pista.engine.text.syntax;

import static dev.pista.engine.text.Quoting.literal;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toSet;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.StringJoiner;
import org.junit.jupiter.api.Test;

/** What holds for any input, tried on the server's own views and on texts made from fixed seeds. */
class SyntaxPropertiesTest {
    private static final List<String> WORDS = List.of("""
            select from where join left natural cross on using lateral with recursive as union all order by group having limit
            insert into values update set delete merge when then else end case not and or in is null between like escape table
            only rows returning conflict do over filter window cast array row exists collate at time zone interval operator for
            to declare begin loop perform execute type distinct fetch a b t f extract trim 'x' 1 $1 "Q" , , . :: * % + - = ; :
            """.split("\\s+"));

    @Test
    void anyRunOfTokensEndsInATreeThatPrintsThemBack() {
        for (int seed = 0; seed < 20_000; seed++) {
            requireSound(soup(new Random(seed), 3));
        }
    }

    @Test
    void anyCharsEndInATreeOrAProblem() {
        String chars = "()[]'\"$;:.,*-/\\ \nabEU&01\0é";
        for (int seed = 0; seed < 10_000; seed++) {
            Random random = new Random(seed);
            requireSound(random.ints(random.nextInt(20), 0, chars.length())
                    .mapToObj(i -> chars.substring(i, i + 1))
                    .collect(joining()));
        }
    }

    /** The server knows which relations and columns each of its views reads. */
    @Test
    void agreesWithTheServerAboutItsOwnViews() {
        try (TestDatabase database = TestPostgres.create("")) {
            database.execute("""
                    DO $$ DECLARE v record; BEGIN
                        FOR v IN SELECT * FROM pg_views WHERE schemaname = 'information_schema' LOOP
                            EXECUTE format('CREATE VIEW public.%I AS %s', 'copy_' || v.viewname, v.definition);
                        END LOOP;
                    END $$""");
            Map<String, List<String>> columns = new HashMap<>();
            database.query(
                            "SELECT relname, attname FROM pg_class c JOIN pg_attribute ON attrelid = c.oid AND attnum > 0 ORDER BY attnum")
                    .forEach(row -> columns.computeIfAbsent(row.split("\\|", 2)[0], name -> new ArrayList<>())
                            .add(row.split("\\|", 2)[1]));
            List<String> views =
                    database.query("SELECT viewname, definition FROM pg_views WHERE schemaname = 'public'");
            assertThat(views).hasSizeGreaterThan(50);
            for (String row : views) {
                String[] view = row.split("\\|", 2);
                requireSound(view[1]);
                Syntax syntax = Syntax.of(view[1]);
                assertThat(syntax.root().children().get(0).all(Node.Opaque.class))
                        .as(view[1])
                        .isEmpty();
                // The server records no dependency on a system catalog.
                Set<String> found = syntax.columns((schema, relation) -> columns.get(relation), List.of()).stream()
                        .flatMap(use -> use.origins().stream())
                        .filter(origin -> origin.schema().equals("information_schema"))
                        .map(origin -> origin.relation() + "|" + origin.column())
                        .collect(toSet());
                assertThat(found).as(view[1]).isEqualTo(Set.copyOf(database.query("""
                        SELECT table_name, column_name FROM information_schema.view_column_usage
                        WHERE table_schema = 'information_schema' AND view_name =\s""" + literal(view[0]))));
            }
        }
    }

    static void requireSound(String sql) {
        for (Syntax syntax : List.of(Syntax.of(sql), Syntax.ofPlpgsql(sql))) {
            assertThat(printed(syntax.root())).as(sql).isEqualTo(Tokens.of(sql));
            assertThat(syntax.rewriteNames((reference, part) -> part.value())).isEqualTo(sql);
            assertThat(syntax.columns((schema, relation) -> List.of("a", "b"), List.of()))
                    .as(sql)
                    .hasSameSizeAs(syntax.root().all(Node.Column.class));
        }
    }

    /** A node's own tokens with its children's in between: a child that is out of place gives another list. */
    private static List<Token> printed(Node node) {
        List<Token> tokens = new ArrayList<>();
        int done = 0;
        for (Node child : node.children()) {
            int at = node.tokens().indexOf(child.tokens().get(0));
            tokens.addAll(node.tokens().subList(done, at));
            tokens.addAll(printed(child));
            done = at + child.tokens().size();
        }
        tokens.addAll(node.tokens().subList(done, node.tokens().size()));
        return tokens;
    }

    private static String soup(Random random, int depth) {
        StringJoiner text = new StringJoiner(" ");
        for (int i = random.nextInt(12); i > 0; i--) {
            int pick = depth == 0 ? 9 : random.nextInt(9);
            text.add(
                    pick == 0
                            ? "(" + soup(random, depth - 1) + ")"
                            : pick == 1 && random.nextInt(4) == 0
                                    ? "[" + soup(random, depth - 1) + "]"
                                    : WORDS.get(random.nextInt(WORDS.size())));
        }
        return text.toString();
    }
}
