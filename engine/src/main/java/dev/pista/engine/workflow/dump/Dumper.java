package dev.pista.engine.workflow.dump;

import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.database.catalog.CatalogReader;
import dev.pista.engine.database.catalog.Snapshot;
import dev.pista.engine.database.catalog.TextStyle;
import dev.pista.engine.plan.Census;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Routine;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.schema.Scope;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Quoting;
import java.sql.Connection;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

/** Dumps a database. */
public final class Dumper {
    /** A body may name what comes later, and the server does not say what it names. */
    static final String UNCHECKED_BODIES = "SET check_function_bodies = off;";

    private Dumper() {}

    /** The path is the one that the snapshot's texts are printed under. */
    record Reading(Snapshot snapshot, Contents contents, List<String> path, List<Diagnostic> warnings) {}

    public static Dump dump(Connection connection, DumpOptions options) {
        Scope scope = options.scope();
        Reading reading = read(connection, options);
        Contents contents = reading.contents();
        Census census = Census.of(contents.schema().withObjects(contents.standalone()), scope);
        Dump.Source source = new Dump.Source(
                options.schemaMap().apply(reading.snapshot().schema()),
                options.schemaMap().apply(scope.schemas()));
        return new Dump(
                census,
                settings(contents, reading.path(), options),
                entries(contents, options),
                reading.warnings(),
                source);
    }

    static Reading read(Connection connection, DumpOptions options) {
        Scope scope = options.scope();
        boolean omitSchema = options.has(DumpOptions.Switch.OMIT_SCHEMA);
        if (omitSchema && scope.schemas().size() > 1) {
            throw new PistaException("--omit-schema cannot be used with multiple schemas");
        }
        List<String> path = Stream.concat(
                        omitSchema ? scope.schemas().stream() : Stream.empty(), options.searchPath().stream())
                .distinct()
                .toList();
        TextStyle style = new TextStyle(path, true);
        Snapshot snapshot = CatalogReader.read(connection, scope.schemas(), style);
        List<Diagnostic> warnings = new ArrayList<>(missingSchemas(snapshot.schema(), scope));
        warnings.addAll(Omissions.warnings(snapshot, scope));
        snapshot.unread().forEach(unread -> warnings.add(unread.warning()));
        snapshot.unfinishedRewrites(scope.schemas()).forEach(rewrite -> warnings.add(rewrite.warning()));
        return new Reading(snapshot, Contents.of(snapshot, scope), style.searchPath(), warnings);
    }

    /** Under the names that are printed. */
    static Contents named(Contents read, DumpOptions options) {
        Contents contents = read.mapped(options.schemaMap());
        return options.has(DumpOptions.Switch.OMIT_SCHEMA)
                ? contents.unqualified(
                        options.schemaMap().apply(options.scope().schemas().get(0)))
                : contents;
    }

    static String setSearchPath(List<String> path) {
        return "SET search_path TO " + (path.isEmpty() ? "''" : Quoting.quoteAll(path)) + ";";
    }

    private static List<DumpBlock> entries(Contents read, DumpOptions options) {
        Contents contents = named(read, options);
        boolean explain = options.has(DumpOptions.Switch.EXPLAIN);
        return options.has(DumpOptions.Switch.SORT_BY_DEPS)
                ? LoadOrder.entries(contents, explain)
                : KindOrder.entries(
                        PartitionCopies.withoutOrdinary(
                                contents, options.has(DumpOptions.Switch.OMIT_PARTITION_CHILD_INDEX)),
                        explain);
    }

    private static List<String> settings(Contents contents, List<String> path, DumpOptions options) {
        Schema schema = contents.schema();
        List<String> existing = path.stream()
                .filter(name -> schema.has(ObjectId.global(Kind.SCHEMA, name)))
                .toList();
        boolean forPsql = options.has(DumpOptions.Switch.SORT_BY_DEPS);
        boolean beyondPublic = !options.has(DumpOptions.Switch.OMIT_SCHEMA)
                && !Set.of("public").containsAll(existing);
        List<String> settings = new ArrayList<>();
        if ((forPsql && beyondPublic)
                || !readsAlike(schema, existing, options.scope().searchPath())) {
            settings.add(setSearchPath(options.schemaMap().apply(existing)));
        }
        if (forPsql && schema.all(Routine.class).stream().anyMatch(contents::shows)) {
            settings.add(UNCHECKED_BODIES);
        }
        return settings;
    }

    /** Whether each name that is printed without its schema finds the same object under the path that a plan reads it by. */
    private static boolean readsAlike(Schema schema, List<String> printPath, List<String> readPath) {
        if (Collections.indexOfSubList(readPath, printPath) == 0) {
            return true;
        }
        Map<String, Set<String>> schemasByName = new HashMap<>();
        schema.objects().stream()
                .filter(object -> Section.of(object) != Section.ADDITIONS)
                .forEach(object -> schemasByName
                        .computeIfAbsent(object.id().name(), name -> new HashSet<>())
                        .add(object.id().schema()));
        return readPath.containsAll(printPath)
                && schemasByName.values().stream().allMatch(homes -> {
                    Optional<String> meant =
                            printPath.stream().filter(homes::contains).findFirst();
                    return meant.isEmpty()
                            || meant.equals(
                                    readPath.stream().filter(homes::contains).findFirst());
                });
    }

    private static List<Diagnostic> missingSchemas(Schema schema, Scope scope) {
        return scope.schemas().stream()
                .filter(name -> !schema.has(ObjectId.global(Kind.SCHEMA, name)))
                .map(name -> Diagnostic.warning("the database has no schema " + quote(name), null))
                .toList();
    }
}
