package dev.pista.engine.workflow.lint;

import static dev.pista.engine.text.Quoting.quote;
import static dev.pista.engine.text.Quoting.quoteAll;
import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.toSet;

import dev.pista.engine.plan.print.DiagnosticText;
import dev.pista.engine.schema.Column;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.GeneratedNames;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.edit.DeclarationEdits;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.DesiredSchema;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes fixes into the texts of files. Each result is read again, so a fix never leaves a file broken. */
public final class Fixes {
    private static final TypeRef BIGINT = TypeRef.builtIn("bigint");
    /** A new index can make an old one redundant, and removing that settles it. */
    private static final int MOST_ROUNDS = 4;

    private final SchemaParser parser = new SchemaParser();
    private final List<SourceFile> given;
    private final Config config;
    private final Map<String, String> texts = new LinkedHashMap<>();
    private ParsedFiles parsed;

    /**
     * What {@code --fix} did.
     *
     * @param texts the new text of each file that changed, by its name
     * @param parsed the files as they are now
     */
    public record Outcome(Map<String, String> texts, List<Finding> fixed, ParsedFiles parsed) {}

    private Fixes(List<SourceFile> files, Config config) {
        given = files;
        this.config = config;
        parsed = parse("the files have an error");
    }

    /** The new text of each file that one fix changes, by its name. */
    public static Map<String, String> apply(Fix fix, List<SourceFile> files, Config config) {
        Fixes fixes = new Fixes(files, config);
        fixes.make(List.of(fix));
        return fixes.texts;
    }

    /** Mends every finding of the built-in rules that has one right answer. */
    public static Outcome applyCertain(List<SourceFile> files, Config config) {
        Linter linter = new BuiltInLinter(RuleSwitches.of(config));
        Fixes fixes = new Fixes(files, config);
        List<Finding> fixed = new ArrayList<>();
        for (int round = 0; round < MOST_ROUNDS; round++) {
            List<Finding> certain = linter.lint(fixes.parsed.declarations(), fixes.parsed.files()).findings().stream()
                    .filter(finding -> finding.fix() != null && finding.fix().isCertain())
                    .toList();
            if (certain.isEmpty()) {
                break;
            }
            fixes.make(certain.stream()
                    .map(finding -> requireNonNull(finding.fix()))
                    .toList());
            fixed.addAll(certain);
        }
        return new Outcome(fixes.texts, fixed, fixes.parsed);
    }

    private void make(List<Fix> fixes) {
        DeclarationEdits edits = new DeclarationEdits(parsed);
        Map<ObjectId, TypeRef> retyped = new LinkedHashMap<>();
        requireOwnText(fixes, edits.declarations());
        addIndexes(fixes, edits);
        fixes.forEach(fix -> write(fix, edits, retyped));
        texts.putAll(edits.finish());
        parsed = parse("the files would have an error");
        retyped.forEach((id, type) -> {
            if (!(parsed.declarations().schema().get(id) instanceof Column column
                    && column.type().equals(type))) {
                throw new PistaException("nothing was changed, since the type of " + id.label()
                        + " is set outside its own definition; change it to " + type + " by hand");
            }
        });
    }

    private static void write(Fix fix, DeclarationEdits edits, Map<ObjectId, TypeRef> retyped) {
        if (fix instanceof Fix.Remove removal) {
            edits.remove(removal.id());
        } else if (fix instanceof Fix.Ignore ignore) {
            edits.addDirective(ignore.subject(), DirectiveKind.LINT_IGNORE.line(ignore.rule()));
        } else if (fix instanceof Fix.Retype retype) {
            edits.retype(retype.column(), retype.type());
            retyped.put(retype.column(), retype.type());
        } else if (fix instanceof Fix.Widen widen) {
            new Widening(edits, BIGINT).widen(widen.column()).forEach(column -> retyped.put(column, BIGINT));
        } else if (fix instanceof Fix.EnableRowSecurity enable) {
            String table = edits.tableName(enable.policy().parentName(), enable.policy());
            edits.addAfter(enable.policy(), "ALTER TABLE " + table + " ENABLE ROW LEVEL SECURITY;");
        } else if (fix instanceof Fix.SetSearchPath set) {
            // Unless pg_temp is named, the caller's temporary tables come first.
            List<String> path = Stream.of(
                            edits.declarations().searchPath(set.routine()),
                            List.of(set.routine().schema(), "pg_temp"))
                    .flatMap(List::stream)
                    .distinct()
                    .toList();
            edits.addRoutineClause(set.routine(), "SET search_path = " + quoteAll(path));
        } else if (fix instanceof Fix.RunAsInvoker invoker) {
            edits.addViewOption(invoker.view(), "security_invoker = true");
        }
    }

    /** One statement declares several objects if its file is included twice, and then all must be meant to go. */
    private static void requireOwnText(List<Fix> fixes, Declarations declared) {
        Set<ObjectId> removed = fixes.stream()
                .filter(Fix.Remove.class::isInstance)
                .map(fix -> ((Fix.Remove) fix).id())
                .collect(toSet());
        Set<@Nullable Position> cut = removed.stream().map(declared::position).collect(toSet());
        for (SchemaObject object : declared.schema().objects()) {
            if (cut.contains(declared.position(object.id()))
                    && Indexes.parent(object) == null
                    && !removed.contains(object.id())) {
                throw new PistaException("nothing was changed, since the text to remove also declares " + object.id());
            }
        }
    }

    /** The widest come first, since an index also serves a key on its leading columns. */
    private static void addIndexes(List<Fix> fixes, DeclarationEdits edits) {
        List<Fix.AddIndex> wanted = fixes.stream()
                .filter(Fix.AddIndex.class::isInstance)
                .map(Fix.AddIndex.class::cast)
                .sorted(Comparator.comparingInt(index -> -index.columns().size()))
                .toList();
        Set<Name> taken = wanted.isEmpty() ? Set.of() : takenNames(edits.declarations());
        Map<Name, List<List<String>>> added = new HashMap<>();
        for (Fix.AddIndex index : wanted) {
            Name table = index.foreignKey().parentName();
            List<List<String>> onTable = added.computeIfAbsent(table, name -> new ArrayList<>());
            if (onTable.stream().noneMatch(other -> ForeignKeyChecks.leadWith(other, index.columns()))) {
                String name = GeneratedNames.free(
                        table.name(), String.join("_", index.columns()), "idx", n -> taken.contains(table.sibling(n)));
                taken.add(table.sibling(name));
                onTable.add(index.columns());
                edits.addAfter(
                        index.foreignKey(),
                        "CREATE INDEX " + quote(name) + " ON " + edits.tableName(table, index.foreignKey()) + " ("
                                + quoteAll(index.columns()) + ");");
            }
        }
    }

    private static Set<Name> takenNames(Declarations declared) {
        Set<Name> taken = new HashSet<>();
        declared.origins().keySet().stream()
                .filter(id -> id.kind() != Kind.COLUMN)
                .forEach(id -> taken.add(id.qualifiedName()));
        return taken;
    }

    private ParsedFiles parse(String when) {
        ParsedFiles read = DesiredSchema.parse(parser, DeclarationEdits.withTexts(given, texts), config)
                .parsed();
        for (Diagnostic error : read.declarations().errors()) {
            throw new PistaException("nothing was changed, since " + when + ": " + DiagnosticText.oneLine(error));
        }
        return read;
    }
}
