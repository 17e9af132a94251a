package dev.pista.engine.source.read;

import dev.pista.engine.source.draft.Mistake;
import dev.pista.engine.source.script.Chunk;
import dev.pista.engine.source.script.Lexeme;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.Tokens;
import dev.pista.engine.text.grammar.SqlParser;
import dev.pista.engine.text.grammar.SqlParser.QualifiedNameContext;
import dev.pista.engine.text.grammar.SqlParser.ResetSettingContext;
import dev.pista.engine.text.grammar.SqlParser.SetContext;
import dev.pista.engine.text.grammar.SqlParser.SettingContext;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Follows the settings that change what later statements mean. */
final class SettingReader {
    private SettingReader() {}

    static void set(StatementScope in, SetContext node) {
        SettingContext setting = node.setting();
        List<String> values = setting.word().isEmpty() ? null : in.source().values(setting.word());
        apply(in, name(in.source(), setting), values, node.LOCAL() != null);
    }

    static void reset(StatementScope in, ResetSettingContext node) {
        if (node.ALL() != null) {
            in.setSettings(in.settings()
                    .changed(
                            settings ->
                                    FileSettings.initial(settings.usualPath()).withRole(settings.role()),
                            false));
        } else {
            apply(in, name(in.source(), node), null, false);
        }
    }

    /** Deals with {@code SET} or {@code RESET SESSION AUTHORIZATION}, which the grammar leaves out. */
    static boolean readAuthorization(StatementScope in) {
        Chunk chunk = in.source().chunk();
        boolean reset = chunk.has(0, "reset");
        int at = chunk.code().size() - (reset ? 1 : 2);
        if (!(reset || chunk.has(0, "set"))
                || at < 2
                || !chunk.has(at - 1, "session")
                || !chunk.has(at, "authorization")) {
            return false;
        }
        boolean usual = reset || chunk.has(at + 1, "default");
        apply(in, "role", usual ? null : List.of(in.source().token(at + 1).value()), chunk.has(1, "local"));
        return true;
    }

    /** Deals with a {@code SELECT} that only calls {@code set_config} or {@code setval}. */
    static boolean readCall(StatementScope in) {
        Chunk chunk = in.source().chunk();
        int at = chunk.has(1, "pg_catalog") ? 3 : 1;
        if (chunk.has(at, "setval") || chunk.has(at, "nextval")) {
            in.skip("setval");
            return true;
        } else if (!chunk.has(at, "set_config") || chunk.code().size() != at + 8) {
            return false;
        }
        Token name = in.source().token(at + 2);
        Token value = in.source().token(at + 4);
        if (name.type() != Token.Type.STRING || value.type() != Token.Type.STRING) {
            return false;
        }
        String setting = name.value().toLowerCase(Locale.ROOT);
        apply(
                in,
                setting,
                setting.equals("search_path") ? pathItems(value.value()) : List.of(value.value()),
                chunk.has(at + 6, "true"));
        return true;
    }

    /** The setting's name in lower case. */
    static String name(Source source, SettingContext node) {
        if (node.qualifiedName() != null) {
            return dotted(source, node.qualifiedName());
        }
        return node.ZONE() != null ? "timezone" : node.SCHEMA() != null ? "search_path" : "role";
    }

    static String name(Source source, ResetSettingContext node) {
        return node.qualifiedName() != null
                ? dotted(source, node.qualifiedName())
                : node.ZONE() != null ? "timezone" : "all";
    }

    private static String dotted(Source source, QualifiedNameContext node) {
        return String.join(".", source.values(node.name())).toLowerCase(Locale.ROOT);
    }

    private static List<String> pathItems(String list) {
        return Tokens.of(list.replaceAll("(?<!\")\\$user", "\"\\$user\"")).stream()
                .filter(Token::isName)
                .map(Token::value)
                .toList();
    }

    /** Null values mean the setting's default. */
    private static void apply(StatementScope in, String name, @Nullable List<String> values, boolean local) {
        String value = values == null || values.isEmpty() || values.get(0).isEmpty() ? null : values.get(0);
        UnaryOperator<FileSettings> change = switch (name) {
            case "search_path" -> settings -> settings.withPath(values);
            case "default_tablespace" -> settings -> settings.withStorage(value, settings.accessMethod());
            case "default_table_access_method" -> settings -> settings.withStorage(settings.tablespace(), value);
            case "role", "session_authorization" -> settings -> settings.withRole("none".equals(value) ? null : value);
            case "standard_conforming_strings" -> {
                in.skip("SET");
                yield settings -> settings.withBackslashEscapes(value != null && value.matches("(?i)off?|f.*|no?|0"));
            }
            default -> {
                in.skip("SET");
                yield settings -> settings;
            }
        };
        in.setSettings(in.settings().changed(change, local));
    }

    /** Strings are read as the standard has them, so one that would mean something else is refused. */
    static void requireStandardStrings(StatementScope in) {
        Chunk chunk = in.source().chunk();
        for (Lexeme lexeme : in.settings().backslashEscapes() ? chunk.code() : List.<Lexeme>of()) {
            if (lexeme.lexerType() == SqlParser.STRING && chunk.textOf(lexeme).contains("\\")) {
                throw new Mistake(
                        "a backslash is not read as an escape while standard_conforming_strings is off; write the string as E'...'",
                        in.source().span(lexeme));
            }
        }
    }
}
