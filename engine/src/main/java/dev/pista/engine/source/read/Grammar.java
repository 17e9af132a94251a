package dev.pista.engine.source.read;

import static java.util.Objects.requireNonNull;

import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.text.Keywords;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import org.antlr.v4.runtime.BailErrorStrategy;
import org.antlr.v4.runtime.RecognitionException;
import org.antlr.v4.runtime.atn.PredictionMode;
import org.antlr.v4.runtime.misc.ParseCancellationException;

/** Runs the generated parser on one statement. */
public final class Grammar {
    /** Reserved words that may start a call or stand for a value. */
    private static final Set<String> FUNCTION_WORDS = Keywords.words("""
            true false current_catalog current_date current_schema current_time current_timestamp localtime
            localtimestamp system_user left right binary similar ilike isnull notnull cross freeze inner join
            natural outer tablesample""");

    private static final Map<String, Integer> KEYWORDS = keywordTypes();

    private Grammar() {}

    /** The words that the grammar knows, in lower case. */
    public static Set<String> keywords() {
        return Collections.unmodifiableSet(KEYWORDS.keySet());
    }

    /** Tries the quick prediction first, and the exact one only before it gives up. */
    static <T> T parse(Source source, Function<SqlParser, T> rule) {
        List<Lexeme> tokens = withKeywords(source.chunk());
        try {
            return run(tokens, rule, PredictionMode.SLL);
        } catch (ParseCancellationException ambiguousOrWrong) {
            try {
                return run(tokens, rule, PredictionMode.LL);
            } catch (ParseCancellationException wrong) {
                throw explain(source, (RecognitionException) requireNonNull(wrong.getCause()), rule);
            }
        }
    }

    private static <T> T run(List<Lexeme> tokens, Function<SqlParser, T> rule, PredictionMode mode) {
        SqlParser parser = new SqlParser(new LexemeStream(tokens));
        parser.removeErrorListeners();
        parser.setErrorHandler(new BailErrorStrategy());
        parser.getInterpreter().setPredictionMode(mode);
        return rule.apply(parser);
    }

    private static List<Lexeme> withKeywords(Chunk chunk) {
        List<Lexeme> tokens = new ArrayList<>(chunk.code().size() + 1);
        Lexeme previous = null;
        for (Lexeme lexeme : chunk.code()) {
            if (lexeme.lexerType() == SqlParser.WORD && (previous == null || previous.lexerType() != SqlParser.DOT)) {
                boolean isAlias = previous != null
                        && previous.is("as")
                        && (lexeme.is("create") || lexeme.is("grant") || lexeme.is("case"));
                lexeme.setType(isAlias ? SqlParser.RESERVED_WORD : typeOf(lexeme.word()));
            }
            tokens.add(lexeme);
            previous = lexeme;
        }
        tokens.add(new Lexeme(SqlParser.EOF, chunk.codeEnd(), chunk.codeEnd()));
        return tokens;
    }

    private static int typeOf(String word) {
        Integer keyword = KEYWORDS.get(word);
        if (keyword != null) {
            return keyword;
        } else if (Keywords.isReserved(word)) {
            return FUNCTION_WORDS.contains(word) ? SqlParser.RESERVED_FUNCTION : SqlParser.RESERVED_WORD;
        }
        return SqlParser.WORD;
    }

    private static Map<String, Integer> keywordTypes() {
        Map<String, Integer> types = new HashMap<>();
        for (int type = SqlParser.RESERVED_WORD + 1; type <= SqlParser.VOCABULARY.getMaxTokenType(); type++) {
            types.put(SqlParser.VOCABULARY.getSymbolicName(type).toLowerCase(Locale.ROOT), type);
        }
        return types;
    }

    private static Mistake explain(Source source, RecognitionException failure, Function<SqlParser, ?> rule) {
        int offending = failure.getOffendingToken().getTokenIndex();
        // A name at the start of a line can pass for part of the line before, until the token after it rules that out.
        boolean mistookName = offending > 1
                && offending < source.chunk().code().size()
                && source.chunk().code().get(offending - 1).getType() == SqlParser.WORD
                && source.chunk()
                        .isFirstOnLine(source.chunk().code().get(offending - 1).start())
                && accepts(source, offending - 1, SqlParser.COMMA, rule);
        int index = mistookName ? offending - 1 : offending;
        return source.syntaxError(
                index, new SyntaxAdvice(source.chunk(), index, type -> accepts(source, index, type, rule)).text());
    }

    /** Whether the parser would get past a place if a token of this type stood there. */
    private static boolean accepts(Source source, int index, int type, Function<SqlParser, ?> rule) {
        List<Lexeme> tokens = new ArrayList<>(source.chunk().code().subList(0, index));
        tokens.add(new Lexeme(type, 0, 0));
        tokens.add(new Lexeme(SqlParser.EOF, 0, 0));
        try {
            run(tokens, rule, PredictionMode.SLL);
            return true;
        } catch (ParseCancellationException stopped) {
            return ((RecognitionException) requireNonNull(stopped.getCause()))
                            .getOffendingToken()
                            .getTokenIndex()
                    > index;
        }
    }

    static int keywordType(String keyword) {
        return requireNonNull(KEYWORDS.get(keyword));
    }
}
