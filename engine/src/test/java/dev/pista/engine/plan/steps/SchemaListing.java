package dev.pista.engine.plan.steps;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.database.connect.Connections;
import dev.pista.engine.database.connect.Rows;
import dev.pista.engine.source.files.SchemaFiles;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Says whether two databases hold the same schema, by a listing that owes nothing to the code under test. */
final class SchemaListing {
    private static final String OWNED_SEQUENCES = """
            SELECT s.relname || '|' || t.relname || '/' || a.attname
            FROM pg_depend d
            JOIN pg_class s ON s.oid = d.objid AND s.relkind = 'S' AND d.classid = 'pg_class'::regclass
            JOIN pg_class t ON t.oid = d.refobjid AND d.refclassid = 'pg_class'::regclass
            JOIN pg_attribute a ON (a.attrelid, a.attnum) = (t.oid, d.refobjsubid)
            WHERE d.deptype IN ('a', 'i')""";

    /** The server moves the cast of an array onto its items when it reads its own output, as a change of type makes it. */
    private static final Pattern CAST_ARRAY = Pattern.compile("\\((ARRAY\\[[^\\]]*\\])\\)::text\\[\\]");

    private static final Pattern CAST_ITEM = Pattern.compile("\\(('[^']*'::character varying)\\)::text");

    /** An array of constants that was written for a varchar column keeps that type when the column becomes text. */
    private static final Pattern STRING_ITEM = Pattern.compile("(?<=')::character varying(?=, '|\\])");

    /** A view lists the columns that a function's rows had when it was made, though it may use none of them. */
    private static final Pattern FUNCTION_COLUMNS = Pattern.compile("(FROM [^(\\n]+\\(\\) \\w+)\\([^()]*\\)");

    private static final String QUERY = query();

    private SchemaListing() {}

    static Set<String> of(Connection connection) throws SQLException {
        Connections.execute(connection, "SET search_path = ''; SET jit = off");
        List<String> owned = Rows.firstColumn(connection, OWNED_SEQUENCES);
        Set<String> lines = new TreeSet<>();
        for (String line : Rows.firstColumn(connection, QUERY)) {
            String plain =
                    CAST_ITEM.matcher(CAST_ARRAY.matcher(line).replaceAll("$1")).replaceAll("$1");
            plain = STRING_ITEM.matcher(plain).replaceAll("::text");
            plain = FUNCTION_COLUMNS.matcher(plain).replaceAll("$1");
            for (String sequence : owned) {
                String[] names = sequence.split("\\|", 2);
                plain = plain.replaceAll(
                        "\"?\\b" + Pattern.quote(names[0]) + "\\b\"?", Matcher.quoteReplacement(names[1]));
            }
            lines.add(plain);
        }
        return lines;
    }

    /** The lines that only one side has, marked {@code -} if they are missing and {@code +} if they are too many. */
    static List<String> difference(Set<String> expected, Set<String> actual) {
        return Stream.concat(
                        expected.stream().filter(line -> !actual.contains(line)).map(line -> "- " + line),
                        actual.stream().filter(line -> !expected.contains(line)).map(line -> "+ " + line))
                .sorted(Comparator.comparing(line -> line.substring(2)))
                .toList();
    }

    private static String query() {
        return SchemaFiles.read(requireNonNull(SchemaListing.class.getResourceAsStream("listing.sql")), "listing.sql")
                .text();
    }
}
