package dev.pista.engine.workflow.rulefiles;

import static java.util.Objects.requireNonNull;

import dev.cel.bundle.Cel;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.View;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.Position;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.document.SchemaDocument;
import dev.pista.engine.workflow.edit.StatementStarts;
import dev.pista.engine.workflow.lint.Finding;
import dev.pista.engine.workflow.lint.Ignores;
import dev.pista.engine.workflow.lint.Linter;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Runs the rules of rule files, and reports in pistachio's order: by table, and the indexes of materialized views last. */
public final class RuleFileLinter implements Linter {
    private final List<CompiledRule> rules;
    /** The object and the rule that are being checked, for {@code debug}. */
    private String checking = "";

    /** Reads and compiles the rules. Relative paths start in the folder. */
    public RuleFileLinter(Path folder, List<Path> paths, Consumer<String> debug) {
        List<RuleFile.Rule> written = RuleFile.read(folder, paths);
        if (written.isEmpty()) {
            throw new PistaException("the rule files hold no rule");
        }
        Cel functions = CelEnvironment.create(line -> debug.accept("debug: " + checking + ": " + line));
        rules = written.stream().map(rule -> new CompiledRule(rule, functions)).toList();
    }

    @Override
    public synchronized Report lint(Declarations declared, List<SourceFile> files) {
        Run run = new Run(declared, files);
        declared.schema().all(Table.class).forEach(table -> run.relation("tables", table.id()));
        declared.schema().all(View.class).forEach(view -> run.relation("views", view.id()));
        return new Report(
                run.findings,
                run.ignores.unknownRules(
                        rules.stream().map(rule -> rule.written.name()).toList()));
    }

    private final class Run {
        final List<Finding> findings = new ArrayList<>();
        final Ignores ignores;

        private final Declarations declared;
        private final Map<?, ?> document;
        private final StatementStarts starts;

        Run(Declarations declared, List<SourceFile> files) {
            this.declared = declared;
            ignores = new Ignores(declared);
            starts = new StatementStarts(files);
            document = (Map<?, ?>)
                    CelEnvironment.value(SchemaDocument.ofFiles(declared).root());
        }

        void relation(String section, ObjectId id) {
            Map<?, ?> relation = child(child(document, section), id.label());
            Name name = id.qualifiedName();
            if (id.kind() == Kind.TABLE) {
                check(RuleFile.Subject.TABLE, id, relation, relation);
                for (Object column : (List<?>) requireNonNull(relation.get("columns"))) {
                    check(
                            RuleFile.Subject.COLUMN,
                            ObjectId.member(Kind.COLUMN, name, String.valueOf(((Map<?, ?>) column).get("name"))),
                            relation,
                            column);
                }
            }
            child(relation, "indexes")
                    .forEach((index, value) -> check(
                            RuleFile.Subject.INDEX,
                            ObjectId.of(Kind.INDEX, name.sibling((String) index)),
                            relation,
                            value));
            if (id.kind() == Kind.TABLE) {
                child(relation, "foreign_keys")
                        .forEach((key, value) -> check(
                                RuleFile.Subject.FOREIGN_KEY,
                                ObjectId.member(Kind.CONSTRAINT, name, (String) key),
                                relation,
                                value));
            }
        }

        private void check(RuleFile.Subject kind, ObjectId id, Map<?, ?> relation, Object value) {
            String object = Finding.describe(id, declared.schema());
            Map<String, Object> variables = new HashMap<>(Map.of("doc", document, "table", relation));
            variables.put(kind.variable, value);
            for (CompiledRule compiled : rules) {
                RuleFile.Rule rule = compiled.written;
                if (rule.on() == kind && !ignores.silences(id, rule.name())) {
                    checking = object + ": " + rule.name();
                    if (compiled.isBrokenBy(object, variables)) {
                        findings.add(new Finding(
                                rule.name(), rule.description(), id, object, place(id), rule.message(), null));
                    }
                }
            }
        }

        /** As in pistachio, a foreign key is reported where its directive goes: at its column, or at its {@code ALTER TABLE}. */
        private @Nullable Position place(ObjectId id) {
            Position own = declared.position(ignores.columnAround(id).orElse(id));
            return own != null && id.kind() == Kind.CONSTRAINT
                    ? starts.ofAlter(own).orElse(own)
                    : own;
        }

        private Map<?, ?> child(Map<?, ?> parent, String key) {
            return (Map<?, ?>) requireNonNull(parent.get(key));
        }
    }
}
