package dev.pista.engine.source.read;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Directive;
import dev.pista.engine.schema.Expression;
import dev.pista.engine.schema.Hazard;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.TypeRef;
import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Reads what follows the name of a directive. */
final class DirectiveArguments {
    private DirectiveArguments() {}

    /** Of repeats the last wins, except that hazards and lint rules add up. */
    static List<Directive> hints(StatementScope in, List<Directives.Written> directives) {
        Map<DirectiveKind, Directive> hints = new LinkedHashMap<>();
        Set<Hazard> hazards = new LinkedHashSet<>();
        List<String> fingerprints = new ArrayList<>();
        for (Directives.Written written : directives) {
            Directive hint = switch (written.directive()) {
                case RENAMED_FROM -> new Directive.RenamedFrom(oldName(written));
                case RETYPE_USING -> CastReader.using(in, expression(written));
                case RETYPE_FROM -> new Directive.RetypeFrom(type(in, written));
                case BACKFILL -> new Directive.Backfill(expression(written));
                case RESULTS_UNCHANGED -> {
                    if (!written.argument().isEmpty()) {
                        fingerprints.add(fingerprint(written));
                    }
                    yield new Directive.ResultsUnchanged(List.copyOf(fingerprints));
                }
                case NOT_NULL_VIA_CHECK -> Directive.Flag.NOT_NULL_VIA_CHECK;
                case CONCURRENTLY -> Directive.Flag.CONCURRENTLY;
                case ONLINE -> Directive.Flag.ONLINE;
                case BULK_ALTER -> Directive.Flag.BULK_ALTER;
                case IGNORE -> Directive.Flag.IGNORE;
                case REFUSE_HAZARD -> {
                    hazards.addAll(hazards(written));
                    yield new Directive.RefuseHazards(List.copyOf(hazards));
                }
                case LINT_IGNORE -> lintIgnore(written, hints.get(DirectiveKind.LINT_IGNORE));
                case EXECUTE, EXECUTE_FIRST -> null;
            };
            if (hint != null) {
                hints.put(written.directive(), hint);
            }
        }
        return List.copyOf(hints.values());
    }

    private static Directive lintIgnore(Directives.Written written, @Nullable Directive earlier) {
        List<String> rules = Pattern.compile("[,\\s]+")
                .splitAsStream(written.argument().replaceFirst("(?s)(^|\\s)--.*", ""))
                .filter(rule -> !rule.isEmpty())
                .toList();
        if (rules.isEmpty() || !(earlier instanceof Directive.LintIgnore before)) {
            return new Directive.LintIgnore(rules);
        }
        return before.rules().isEmpty()
                ? before
                : new Directive.LintIgnore(
                        Stream.concat(before.rules().stream(), rules.stream()).toList());
    }

    private static String fingerprint(Directives.Written written) {
        String word = written.argument().split("\\s", 2)[0];
        if (!word.matches("[0-9a-f]{8}")) {
            throw new Mistake(
                    written.directive() + " takes the fingerprint of eight characters that the plan shows",
                    written.span());
        }
        return word;
    }

    /** The old value of an enum, quoted or bare. */
    static String oldValue(Directives.Written written) {
        List<Token> tokens = Tokens.of(written.argument());
        boolean quoted = tokens.size() == 1 && tokens.get(0).type() == Token.Type.STRING;
        return quoted ? tokens.get(0).value() : written.argument();
    }

    /** The argument without a closing comment or semicolon. */
    static String sql(Directives.Written written) {
        List<Token> tokens = tokens(written);
        return tokens.isEmpty()
                ? ""
                : written.argument()
                        .substring(
                                tokens.get(0).start(),
                                tokens.get(tokens.size() - 1).end());
    }

    private static List<Token> tokens(Directives.Written written) {
        List<Token> tokens = Tokens.of(written.argument());
        int end = tokens.size();
        while (end > 0 && tokens.get(end - 1).is(";")) {
            end--;
        }
        return tokens.subList(0, end);
    }

    private static Name oldName(Directives.Written written) {
        List<Token> tokens = tokens(written);
        if (tokens.size() == 1 && tokens.get(0).isName()) {
            return Name.bare(tokens.get(0).value());
        } else if (tokens.size() == 3
                && tokens.get(0).isName()
                && tokens.get(1).is(".")
                && tokens.get(2).isName()) {
            return new Name(tokens.get(0).value(), tokens.get(2).value());
        }
        throw new Mistake(
                written.directive() + " takes one name, in double quotes if it needs them, not "
                        + StatementText.excerpt(written.argument()),
                written.span());
    }

    private static TypeRef type(StatementScope in, Directives.Written written) {
        TypeRef type = in.type(sql(written));
        if (type == null) {
            throw new Mistake(
                    written.directive() + " takes one type, not " + StatementText.excerpt(written.argument()),
                    written.span());
        }
        return type;
    }

    private static Expression expression(Directives.Written written) {
        List<Token> tokens = tokens(written);
        int depth = 0;
        boolean single = !tokens.isEmpty();
        for (Token token : tokens) {
            depth += token.is("(") || token.is("[") ? 1 : token.is(")") || token.is("]") ? -1 : 0;
            single &= depth >= 0
                    && token.type() != Token.Type.INVALID
                    && !token.is(";")
                    && !(depth == 0 && token.is(","));
        }
        if (!single || depth != 0) {
            throw new Mistake(written.directive() + " takes one expression", written.span());
        }
        return new Expression(sql(written));
    }

    private static List<Hazard> hazards(Directives.Written written) {
        return Pattern.compile("[,\\s]+")
                .splitAsStream(written.argument())
                .map(kind -> Arrays.stream(Hazard.values())
                        .filter(hazard -> hazard.label().equals(kind))
                        .findFirst()
                        .orElseThrow(() -> new Mistake(
                                written.directive() + ": unknown hazard " + StatementText.excerpt(kind) + "; expected "
                                        + Arrays.stream(Hazard.values())
                                                .map(Hazard::label)
                                                .collect(joining(", ")),
                                written.span())))
                .toList();
    }
}
