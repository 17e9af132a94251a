package dev.pista.engine.parse.read;

import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.Token;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/**
 * Finds the columns that an expression over one table names. A word is taken for one only where an operand is due, so
 * the names of types and the many keywords that are not reserved are left alone.
 */
final class ColumnMentions {
    private static final Set<String> BEFORE_OPERAND = Set.of(
            "and",
            "or",
            "like",
            "ilike",
            "between",
            "when",
            "then",
            "else",
            "escape",
            "from",
            "for",
            "in",
            "placing",
            "overlaps",
            "value",
            "passing");
    private static final Set<String> VALUES = Set.of(
            "null",
            "true",
            "false",
            "end",
            "user",
            "current_user",
            "current_role",
            "session_user",
            "system_user",
            "current_date",
            "current_time",
            "current_timestamp",
            "localtime",
            "localtimestamp",
            "current_schema",
            "current_catalog");
    private static final Set<String> TYPE_CONTINUATIONS = Set.of("with", "without", "precision", "varying");
    /** Functions whose first word is no operand. */
    private static final Set<String> KEYWORD_FIRST =
            Set.of("extract", "xmlelement", "xmlpi", "xmlparse", "xmlserialize");

    private static final Set<String> NORMAL_FORMS = Set.of("nfc", "nfd", "nfkc", "nfkd");

    private final List<Token> tokens;
    private final Set<String> columns = new LinkedHashSet<>();
    private int at;

    private ColumnMentions(List<Token> tokens) {
        this.tokens = tokens;
    }

    /** Each column once, in order. */
    static List<String> of(List<Token> tokens) {
        ColumnMentions mentions = new ColumnMentions(tokens);
        boolean operandDue = true;
        while (mentions.at < tokens.size()) {
            operandDue = operandDue ? mentions.readOperand() : mentions.readOperator();
        }
        return List.copyOf(mentions.columns);
    }

    /** Returns whether an operand is still due. */
    private boolean readOperand() {
        Token token = tokens.get(at++);
        if (!token.isName()) {
            return token.type() == Token.Type.SYMBOL && !token.is(")") && !token.is("]");
        } else if (token.type() == Token.Type.WORD && Keywords.isReserved(token.value())) {
            return !VALUES.contains(token.value()) && !token.is("returning");
        }
        while (next(".") && at + 1 < tokens.size()) {
            token = tokens.get(at + 1);
            at += 2;
        }
        if (next("(")) {
            return readCall(token);
        } else if (next("=>") || next(":=")) {
            return true;
        } else if (token.isName() && !isTypeOfLiteral() && !isNormalForm(token)) {
            columns.add(token.value());
        }
        return false;
    }

    private boolean readCall(Token function) {
        if (function.is("operator") || function.is("xmlroot")) {
            skipGroup();
            return function.is("operator");
        }
        at++;
        if (KEYWORD_FIRST.contains(function.value())) {
            at++;
            return function.is("xmlparse") || function.is("xmlserialize");
        }
        return true;
    }

    /** As in {@code normalize(name, NFC)}. */
    private boolean isNormalForm(Token token) {
        return token.type() == Token.Type.WORD
                && NORMAL_FORMS.contains(token.value())
                && next(")")
                && at > 1
                && tokens.get(at - 2).is(",");
    }

    private boolean isTypeOfLiteral() {
        return at < tokens.size()
                && (tokens.get(at).type() == Token.Type.STRING
                        || (tokens.get(at).type() == Token.Type.WORD
                                && TYPE_CONTINUATIONS.contains(tokens.get(at).value())));
    }

    /** Returns whether an operand is due now. */
    private boolean readOperator() {
        if (next("(")) {
            boolean isOperator = tokens.get(at - 1).is("operator");
            skipGroup();
            return isOperator;
        }
        Token token = tokens.get(at++);
        if (token.is("::") || token.is(".") || token.is("as") || token.is("collate")) {
            at++;
            return false;
        } else if (token.type() == Token.Type.SYMBOL) {
            return !token.is(")") && !token.is("]");
        }
        return token.type() == Token.Type.WORD
                && (BEFORE_OPERAND.contains(token.value())
                        || (token.is("to") && tokens.get(at - 2).is("similar"))
                        || (token.is("zone") && at > 2 && tokens.get(at - 3).is("at")));
    }

    private void skipGroup() {
        int depth = 0;
        do {
            depth += next("(") ? 1 : next(")") ? -1 : 0;
            at++;
        } while (depth > 0 && at < tokens.size());
    }

    private boolean next(String symbol) {
        return at < tokens.size() && tokens.get(at).is(symbol);
    }
}
