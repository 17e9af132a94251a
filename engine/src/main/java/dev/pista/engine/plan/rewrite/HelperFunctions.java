package dev.pista.engine.plan.rewrite;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Constraint;
import dev.pista.engine.schema.Deferral;
import dev.pista.engine.schema.Name;
import dev.pista.engine.text.Quoting;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * The functions that do the work of a rewrite, so that psql can run it as well as an apply can. Their bodies are the
 * {@code .sql} files beside this class, in which {@code {name}} stands for a text that depends on the table.
 *
 * <p>All rests on one rule: for each key, the new table has the converted row, or the key is among the noted changes.
 */
public final class HelperFunctions {
    private static final Pattern PLACEHOLDER = Pattern.compile("\\{([a-z_]+)}");

    /** Conversions must give what they would in the session that started the rewrite, whoever calls them. */
    private static final String PINNED = Stream.of(
                    "TimeZone",
                    "DateStyle",
                    "IntervalStyle",
                    "extra_float_digits",
                    "bytea_output",
                    "lc_monetary",
                    "lc_numeric",
                    "lc_time",
                    "default_text_search_config",
                    "xmlbinary",
                    "xmloption",
                    "array_nulls")
            .map(setting -> " SET " + setting + " FROM CURRENT")
            .collect(joining("", " SET standard_conforming_strings = on SET row_security = off SET jit = off\n ", ""));

    /** No statistics describe the noted changes, and a scan of a large table must not happen under a lock. */
    private static final String BY_INDEX =
            " SET enable_seqscan = off SET enable_hashjoin = off SET enable_mergejoin = off";

    private final Shadow shadow;
    private final Map<String, String> texts = new HashMap<>();

    public HelperFunctions(Shadow shadow) {
        this.shadow = shadow;
        RowMapping rows = shadow.rows();
        String source = shadow.name().sql();
        String target = shadow.placed(shadow.name()).sql();
        String alias = rows.alias();
        String insert = "INSERT INTO " + target + " (" + rows.columns() + ")\n    SELECT "
                + rows.select(shadow.helpers()) + " FROM ";
        String isSource =
                rows.eachKey((part, name) -> alias + "." + quote(part.source()) + " = pista_c." + name, " AND ");
        texts.put("schema", shadow.helpers().schema());
        texts.put("failed", Helpers.FAILED);
        texts.put("behind", Helpers.BEHIND);
        texts.put("source", source);
        texts.put("source_text", literal(source));
        texts.put("alias", alias);
        texts.put("target", target);
        texts.put("insert", insert);
        texts.put("insert_text", literal(insert + "ONLY "));
        texts.put("alias_text", literal(" AS " + alias));
        texts.put("columns", rows.columns());
        texts.put("select", rows.select(shadow.helpers()));
        texts.put("row_name", rows.rowName());
        texts.put("by_address", String.valueOf(rows.isByAddress()));
        texts.put("partitioned", String.valueOf(shadow.sources().get(0).isPartitioned()));
        texts.put("keys", rows.eachKey((part, name) -> name, ", "));
        texts.put("old_key", rows.eachKey((part, name) -> ofTrigger("OLD", part), ", "));
        texts.put("new_key", rows.eachKey((part, name) -> ofTrigger("NEW", part), ", "));
        texts.put("source_key", rows.eachKey((part, name) -> alias + "." + quote(part.source()), ", "));
        texts.put("target_key", rows.eachKey((part, name) -> "pista_n." + quote(part.shadow()), ", "));
        texts.put("source_is_changed", isSource);
        texts.put(
                "target_is_changed",
                rows.eachKey((part, name) -> "pista_n." + quote(part.shadow()) + " = pista_c." + name, " AND "));
        texts.put(
                "target_is_source",
                rows.eachKey(
                        (part, name) -> "pista_n." + quote(part.shadow()) + " = " + alias + "." + quote(part.source()),
                        " AND "));
        texts.put(
                "target_is_old",
                rows.eachKey((part, name) -> "pista_n." + quote(part.shadow()) + " = " + ofOldRow(part), " AND "));
        texts.put(
                "both_are_changed", rows.eachKey((part, name) -> "pista_both." + name + " = pista_c." + name, " AND "));
        texts.put("new_row", rows.record("pista_new"));
        texts.put("in_step_with_old", rows.isInStep(rows.record("pista_old")));
        texts.put("in_step_with_source", rows.isInStep(source + " AS " + alias + " WHERE " + isSource));
        texts.put("converted", RowMapping.converted(rows.repeatable()));
        texts.put("stored", RowMapping.stored(rows.repeatable()));
        texts.put("check_at_once", checkAtOnce());
    }

    private static String ofTrigger(String row, RowMapping.KeyPart part) {
        return part.source().equals("tableoid") ? "TG_RELID" : row + "." + quote(part.source());
    }

    private static String ofOldRow(RowMapping.KeyPart part) {
        return switch (part.source()) {
            case "tableoid" -> "pista_relation";
            case "ctid" -> "pista_old_place";
            default -> "pista_old." + quote(part.source());
        };
    }

    /** A deferred key of the new table would fail a client's commit, where nothing can catch the error. */
    private String checkAtOnce() {
        String keys = shadow.members().stream()
                .filter(member -> member instanceof Constraint key && key.deferral() != Deferral.NOT_DEFERRABLE)
                .map(key -> shadow.placed(Name.bare(key.id().name())).sql())
                .distinct()
                .collect(joining(", "));
        return keys.isEmpty() ? "" : "SET CONSTRAINTS " + keys + " IMMEDIATE;";
    }

    public String create() {
        List<String> functions = List.of(
                function("family", "() RETURNS SETOF oid", ""),
                function("definition", "() RETURNS text", ""),
                function("snapshots", "() RETURNS TABLE (pid integer, transaction text)", ""),
                function("require_intact", "() RETURNS void", ""),
                function("refuse", "(pista_message text) RETURNS boolean", ""),
                function("try_row", "(pista_relation oid, pista_place tid) RETURNS void", ""),
                function("try_changes", "() RETURNS void", ""),
                function(
                        "mirror",
                        "(pista_operation text, pista_relation oid, pista_old record, pista_old_place tid,\n"
                                + "  pista_new record, pista_new_place tid) RETURNS boolean",
                        PINNED + " SET enable_seqscan = off SET lock_timeout = '50ms'"),
                function("capture", "() RETURNS trigger", " SECURITY DEFINER"),
                function("copy", "() RETURNS boolean", PINNED + " SET synchronous_commit = local"),
                function("backlog", "() RETURNS numeric", " SET enable_seqscan = off SET jit = off"),
                function(
                        "drain",
                        "(indexed boolean) RETURNS void",
                        PINNED + BY_INDEX + " SET enable_nestloop = on SET plan_cache_mode = force_custom_plan"),
                function("compare", "() RETURNS void", PINNED),
                function("catch_up", "() RETURNS boolean", ""),
                function("seal", "() RETURNS void", ""));
        return Blocks.unless("to_regproc(" + literal(shadow.helpers().schema() + ".seal") + ") IS NOT NULL", functions);
    }

    /** The temporary schema comes last, so that a client cannot put its own tables and types in the way. */
    private String function(String name, String signature, String options) {
        String path = Stream.concat(shadow.searchPath().stream().map(Quoting::literal), Stream.of("pg_temp"))
                .collect(joining(", "));
        String body = PLACEHOLDER
                .matcher(source(name))
                .replaceAll(
                        found -> Matcher.quoteReplacement(requireNonNull(texts.get(found.group(1)), found.group())));
        return "CREATE FUNCTION " + shadow.helpers().schema() + "." + name + signature
                + " LANGUAGE plpgsql\n  SET search_path = " + path + options + " AS "
                + Quoting.dollarQuoted("\n#variable_conflict use_column\n" + body) + ";";
    }

    /** Without its comments and empty lines, which a plan need not repeat for each table. */
    private static String source(String name) {
        try (InputStream file = requireNonNull(HelperFunctions.class.getResourceAsStream(name + ".sql"), name)) {
            return new String(file.readAllBytes(), StandardCharsets.UTF_8)
                    .lines()
                    .filter(line -> !line.isBlank() && !line.strip().startsWith("--"))
                    .collect(joining("\n", "", "\n"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
