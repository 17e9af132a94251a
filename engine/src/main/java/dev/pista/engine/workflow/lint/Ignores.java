package dev.pista.engine.workflow.lint;

import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.SchemaObject;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.Position;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** What the directives in the files keep from being reported. */
public final class Ignores {
    private final Declarations declared;

    public Ignores(Declarations declared) {
        this.declared = declared;
    }

    /** Whether the object, or what it hangs on, is under {@code -- pista:ignore}. */
    public boolean isUnmanaged(ObjectId id) {
        SchemaObject object = declared.schema().get(id);
        ObjectId holder = object == null ? id : declared.schema().holder(object).id();
        return declared.hints(holder).contains(Directive.Flag.IGNORE);
    }

    /** A directive above a column also counts for the constraints that are written on it. */
    public boolean silences(ObjectId id, String rule) {
        return !declared.hinted().isEmpty()
                && (isUnmanaged(id)
                        || names(id, rule)
                        || columnAround(id)
                                .filter(column -> names(column, rule))
                                .isPresent());
    }

    /** The column in whose definition a constraint is written. */
    public Optional<ObjectId> columnAround(ObjectId id) {
        Position own = declared.position(id);
        if (id.kind() != Kind.CONSTRAINT || own == null) {
            return Optional.empty();
        }
        ObjectId table = ObjectId.of(Kind.TABLE, id.parentName());
        return declared.schema()
                .columnIds(table)
                .filter(column -> {
                    // An inherited column has the position of its whole table.
                    Position around = declared.position(column);
                    return around != null
                            && !around.equals(declared.position(table))
                            && around.file().equals(own.file())
                            && around.offset() < own.offset()
                            && own.offset() < around.offset() + around.length();
                })
                .findFirst();
    }

    /** A warning for each name in a directive that is neither a built-in rule nor one of these. */
    public List<Diagnostic> unknownRules(List<String> others) {
        List<String> known =
                Stream.concat(others.stream(), BuiltInRule.labels().stream()).toList();
        List<Diagnostic> warnings = new ArrayList<>();
        declared.hinted()
                .forEach((id, origin) -> directives(id)
                        .flatMap(ignore -> ignore.rules().stream())
                        .filter(rule -> !known.contains(rule))
                        .forEach(rule -> warnings.add(Diagnostic.warning(
                                DirectiveKind.LINT_IGNORE + ": " + RuleSwitches.unknown(rule, known),
                                origin.position()))));
        return warnings.stream().distinct().toList();
    }

    private boolean names(ObjectId id, String rule) {
        return directives(id)
                .anyMatch(ignore -> ignore.rules().isEmpty() || ignore.rules().contains(rule));
    }

    private Stream<Directive.LintIgnore> directives(ObjectId id) {
        return declared.hints(id).stream()
                .filter(Directive.LintIgnore.class::isInstance)
                .map(Directive.LintIgnore.class::cast);
    }
}
