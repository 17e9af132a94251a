package dev.pista.engine.parse.draft;

import static dev.pista.engine.text.Quoting.literal;

import dev.pista.engine.model.Kind;
import dev.pista.engine.model.Name;
import dev.pista.engine.model.ObjectId;
import dev.pista.engine.model.Table;
import dev.pista.engine.model.TypeRef;
import dev.pista.engine.model.View;
import dev.pista.engine.text.Token;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Gives the constants of an enum in a text their new value. */
final class RenamedValues extends QueryText {
    /** What may stand between a column and a constant that it is compared with. */
    private static final Set<String> COMPARING = Set.of(
            "=",
            "<>",
            "!=",
            "<",
            ">",
            "<=",
            ">=",
            "@>",
            "<@",
            "&&",
            "(",
            "[",
            ",",
            "in",
            "not",
            "any",
            "all",
            "array",
            "is",
            "distinct",
            "from",
            "between");

    RenamedValues(Draft draft, String sql, Context context) {
        super(draft, sql, context);
    }

    void renameValue(Name type, String from, String to) {
        Pattern element = Pattern.compile("(?<=[{,])\\s*(\"?)" + Pattern.quote(from) + "\\1\\s*(?=[,}])");
        for (int i = 0; i < tokens.size(); i++) {
            String value = tokens.get(i).value();
            boolean isArray = value.startsWith("{") && element.matcher(value).find();
            if (tokens.get(i).type() == Token.Type.STRING && (isArray || value.equals(from)) && isOfType(i, type)) {
                String quoted = '"' + to.replace("\\", "\\\\").replace("\"", "\\\"") + '"';
                replace(i, literal(isArray ? element.matcher(value).replaceAll(Matcher.quoteReplacement(quoted)) : to));
            }
        }
    }

    /** Whether the server takes a constant to be of the enum: by its cast, by what it is compared with, or by its use. */
    private boolean isOfType(int at, Name type) {
        if (is(at + 1, "::") || (is(at + 1, "as") && isInside(at, "cast"))) {
            return castType(at + 2).equals(type);
        }
        int before = at - 1;
        while (before >= 0 && (tokens.get(before).type() == Token.Type.STRING || isComparing(before))) {
            before--;
        }
        if (is(at - 1, "when") && !isComparing(at + 1)) {
            before = IntStream.range(0, at).filter(i -> is(i, "case")).max().orElse(-1) + 1;
            before += is(before + 1, ".") ? 2 : 0;
        }
        int after = is(at + 3, ".") ? at + 4 : at + 2;
        Optional<TypeRef> compared = is(at + 1, "=", "<>", "!=", "<", ">", "<=", ">=")
                ? typeOf(after)
                : is(at - 1, ",") && isWholeItem(at, at) ? Optional.empty() : typeOf(before);
        if (compared.isPresent()) {
            return base(compared.get()).equals(type);
        } else if (is(before - 1, "::")) {
            return castType(before).equals(type);
        } else if (!context.yields().isEmpty()
                && (before < 0 || is(before, "value", "values", "to", "then", "else", "return"))) {
            return context.yields().stream().anyMatch(yielded -> base(yielded).equals(type));
        }
        boolean seesEnum = scopes.all().stream()
                .flatMap(scope -> scope.sources.stream())
                .map(this::table)
                .anyMatch(relation -> relation instanceof View
                        || (relation instanceof Table table
                                && table.columns().stream()
                                        .anyMatch(column -> base(column.type()).equals(type))));
        if (seesEnum) {
            throw unsure("whether " + literal(tokens.get(at).value()) + " is a value of " + type);
        }
        return false;
    }

    private boolean isComparing(int at) {
        return at < tokens.size()
                && tokens.get(at).type() != Token.Type.QUOTED_NAME
                && COMPARING.contains(tokens.get(at).value());
    }

    private Name castType(int at) {
        Name written = is(at + 1, ".") && at + 2 < tokens.size()
                ? new Name(tokens.get(at).value(), tokens.get(at + 2).value())
                : Name.bare(at < tokens.size() ? tokens.get(at).value() : "");
        return base(TypeRef.of(resolved(written, name -> draft.find(ObjectId.of(Kind.TYPE, name)) != null)));
    }
}
