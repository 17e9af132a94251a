package dev.pista.engine.source.script;

import static dev.pista.engine.text.Quoting.literal;
import static dev.pista.engine.text.Quoting.quote;

import dev.pista.engine.text.Lexer;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.grammar.SqlParser;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;

/**
 * Tells the carriage returns that end lines from those that are data. One in a string or a quoted name is data, unless
 * it is part of the line end that every line of the file has.
 */
public final class LineEnds {
    public static final String LF = "\n";
    private static final String CRLF = "\r\n";
    private static final String CR = "\r";
    private static final Pattern LONE_LINE_FEED = Pattern.compile("(?<!\r)\n");
    private static final Set<Integer> QUOTED = Set.of(
            SqlParser.STRING,
            SqlParser.ESCAPE_STRING,
            SqlParser.UNICODE_STRING,
            SqlParser.DOLLAR_STRING,
            SqlParser.QUOTED_NAME,
            SqlParser.UNICODE_NAME,
            SqlParser.UNCLOSED_STRING,
            SqlParser.UNCLOSED_NAME);

    private LineEnds() {}

    /** What every line of a file ends in; LF if they differ. */
    public static String of(String file) {
        if (!file.contains(CR)) {
            return LF;
        } else if (file.contains(LF)) {
            return LONE_LINE_FEED.matcher(file).find() ? LF : CRLF;
        }
        return mapQuoted(file, quoted -> "", code -> code).contains(CR) ? CR : LF;
    }

    /** A file with LF line ends and the same meaning. The carriage returns that remain are data. */
    public static String withLineFeeds(String file) {
        if (!file.contains(CR)) {
            return file;
        }
        String text = file.replace(of(file), LF);
        UnaryOperator<String> plain = code -> code.replace(CRLF, LF).replace(CR, LF);
        StringBuilder result = new StringBuilder(text.length());
        Splitter splitter = new Splitter(text);
        for (int offset = 0; offset < text.length(); ) {
            Chunk chunk = splitter.chunkAt(offset);
            boolean isSql = chunk.form() == Chunk.Form.SQL || chunk.form() == Chunk.Form.PSQL_QUERY;
            result.append(isSql ? mapQuoted(chunk.text(), quoted -> quoted, plain) : plain.apply(chunk.text()));
            offset += chunk.text().length();
        }
        return result.toString();
    }

    /** The same SQL with each carriage return in a string or name as an escape, which no change of line ends can touch. */
    public static String withEscapedReturns(String sql) {
        return sql.contains(CR) ? mapQuoted(sql, LineEnds::escaped, code -> code) : sql;
    }

    private static String escaped(String quoted) {
        if (!quoted.contains(CR)) {
            return quoted;
        }
        Token token = Tokens.of(quoted).get(0);
        if (token.type() == Token.Type.QUOTED_NAME) {
            return "U&" + quote(token.value()).replace("\\", "\\\\").replace(CR, "\\000D");
        }
        return token.type() == Token.Type.STRING ? literal(token.value()) : quoted;
    }

    private static String mapQuoted(String sql, UnaryOperator<String> quoted, UnaryOperator<String> code) {
        StringBuilder result = new StringBuilder(sql.length());
        Lexer lexer = new Lexer(sql);
        int copied = 0;
        for (int type = lexer.next(); type != SqlParser.EOF; type = lexer.next()) {
            if (QUOTED.contains(type)) {
                result.append(code.apply(sql.substring(copied, lexer.start())));
                copied = lexer.end();
                result.append(quoted.apply(sql.substring(lexer.start(), copied)));
            }
        }
        return result.append(code.apply(sql.substring(copied))).toString();
    }
}
