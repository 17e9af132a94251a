package dev.pista.engine.workflow.rulefiles;

import dev.cel.bundle.Cel;
import dev.cel.common.CelAbstractSyntaxTree;
import dev.cel.common.CelValidationException;
import dev.cel.common.types.CelKind;
import dev.cel.common.types.CelType;
import dev.cel.common.types.MapType;
import dev.cel.common.types.SimpleType;
import dev.cel.runtime.CelEvaluationException;
import dev.cel.runtime.CelRuntime;
import dev.pista.engine.text.PistaException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A rule whose expressions have been checked and can run. */
final class CompiledRule {
    private static final CelType OBJECT = MapType.create(SimpleType.STRING, SimpleType.DYN);
    private static final String IDENTIFIER =
            "(?!(true|false|null|in|as|break|const|continue|else|for|function|if|import|let|loop"
                    + "|package|namespace|return|var|void|while)$)[A-Za-z_]\\w*";

    final RuleFile.Rule written;

    private final @Nullable Part when;
    private final Map<String, Part> values = new LinkedHashMap<>();
    private final Part assertion;

    /** The name is how errors refer to it. */
    private record Part(String name, CelRuntime.Program program, CelType type) {}

    CompiledRule(RuleFile.Rule written, Cel functions) {
        this.written = written;
        Set<String> variables = new HashSet<>(List.of("doc", "table", written.on().variable));
        Cel cel = functions;
        for (String variable : variables) {
            cel = cel.toCelBuilder().addVar(variable, OBJECT).build();
        }
        when = written.when().isBlank() ? null : condition(cel, "when", written.when());
        for (Map.Entry<String, String> value : written.values().entrySet()) {
            String name = value.getKey();
            if (!name.matches(IDENTIFIER) || variables.contains(name)) {
                throw error(
                        "let " + name, "the name must be an identifier that is neither reserved nor a variable", null);
            }
            Part part = compile(cel, "let " + name, value.getValue());
            values.put(name, part);
            cel = cel.toCelBuilder().addVar(name, part.type()).build();
        }
        assertion = condition(cel, "assert", written.assertion());
    }

    /** Whether the object, which the variables hold, breaks the rule. */
    boolean isBrokenBy(String object, Map<String, Object> given) {
        if (when != null && !holds(when, object, given)) {
            return false;
        }
        Map<String, Object> variables = new HashMap<>(given);
        values.forEach((name, part) -> variables.put(name, evaluate(part, object, variables)));
        return !holds(assertion, object, variables);
    }

    private boolean holds(Part condition, String object, Map<String, Object> variables) {
        if (evaluate(condition, object, variables) instanceof Boolean answer) {
            return answer;
        }
        throw error(condition.name(), object + ": the result is not a boolean", null);
    }

    private Object evaluate(Part part, String object, Map<String, Object> variables) {
        try {
            return part.program().eval(name -> Optional.ofNullable(variables.get(name)));
        } catch (CelEvaluationException e) {
            throw error(part.name(), object + ": " + e.getMessage(), e);
        }
    }

    private Part condition(Cel cel, String name, String expression) {
        Part part = compile(cel, name, expression);
        if (part.type().kind() != CelKind.BOOL && part.type().kind() != CelKind.DYN) {
            throw error(name, "the result must be a boolean, not " + part.type().name(), null);
        }
        return part;
    }

    private Part compile(Cel cel, String name, String expression) {
        try {
            CelAbstractSyntaxTree tree = cel.compile(expression).getAst();
            return new Part(name, cel.createProgram(tree), tree.getResultType());
        } catch (CelValidationException | CelEvaluationException e) {
            throw error(name, String.valueOf(e.getMessage()), e);
        }
    }

    private PistaException error(String part, String message, @Nullable Throwable cause) {
        return new PistaException(written.place() + ": rule " + written.name() + ": " + part + ": " + message, cause);
    }
}
