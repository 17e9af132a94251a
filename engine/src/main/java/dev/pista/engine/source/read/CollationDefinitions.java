package dev.pista.engine.source.read;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Attributes;
import dev.pista.engine.schema.Definition;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Surroundings;
import java.util.IllformedLocaleException;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;

/** Reads {@code CREATE COLLATION}. */
final class CollationDefinitions {
    private static final String ICU_SUFFIX = "-x-icu";

    /** ICU's old keywords and their values, as a language tag abbreviates them. */
    private static final Map<String, String> ABBREVIATIONS = Map.ofEntries(
            Map.entry("collation", "co"),
            Map.entry("colalternate", "ka"),
            Map.entry("colbackwards", "kb"),
            Map.entry("colcaselevel", "kc"),
            Map.entry("colcasefirst", "kf"),
            Map.entry("colnormalization", "kk"),
            Map.entry("colnumeric", "kn"),
            Map.entry("colreorder", "kr"),
            Map.entry("colstrength", "ks"),
            Map.entry("phonebook", "phonebk"),
            Map.entry("traditional", "trad"),
            Map.entry("dictionary", "dict"),
            Map.entry("primary", "level1"),
            Map.entry("secondary", "level2"),
            Map.entry("tertiary", "level3"),
            Map.entry("quaternary", "level4"),
            Map.entry("identical", "identic"),
            Map.entry("non-ignorable", "noignore"),
            Map.entry("yes", "true"),
            Map.entry("no", "false"));

    private final DefinitionStatement statement;
    private final DefinitionNames names;

    CollationDefinitions(DefinitionStatement statement) {
        this.statement = statement;
        names = new DefinitionNames(statement);
    }

    Definition create(Phrase phrase) {
        ObjectId id = names.declared(Kind.COLLATION, phrase);
        if (phrase.accept("from")) {
            return copy(phrase).of(id);
        }
        DefinitionSettings settings = new DefinitionSettings(phrase.parenthesized());
        Attributes attributes = settings.take("from").map(this::copy).orElseGet(() -> define(settings));
        settings.expectAllTaken();
        return attributes.of(id);
    }

    private Attributes define(DefinitionSettings settings) {
        String provider = settings.word("provider", "LIBC", "ICU", "BUILTIN").toLowerCase(Locale.ROOT);
        // The version is that of the library, which only pg_upgrade sets.
        settings.take("version");
        Attributes attributes = new Attributes()
                .unless("libc", "provider", provider)
                .put("deterministic", settings.flag("deterministic", true) ? null : "false")
                .text("rules", settings.text("rules"));
        String locale = settings.text("locale");
        if (locale == null) {
            return attributes.locales(
                    settings.require("lc_collate").value(),
                    settings.require("lc_ctype").value());
        }
        Surroundings database = statement.surroundings();
        if (provider.equals("icu") && (database == null || database.majorVersion() >= 16)) {
            return attributes.text("locale", languageTag(locale));
        }
        return attributes.text("locale", provider.equals("builtin") && locale.equals("C.UTF8") ? "C.UTF-8" : locale);
    }

    private Attributes copy(Phrase phrase) {
        Phrase start = phrase.copy();
        Name source = names.of(Kind.COLLATION, phrase);
        if (statement.find(ObjectId.of(Kind.COLLATION, source)) instanceof Definition declared) {
            return new Attributes(declared);
        }
        Surroundings database = statement.surroundings();
        if (database == null) {
            // The system's collations are named after their locales.
            boolean icu = source.name().endsWith(ICU_SUFFIX);
            return new Attributes()
                    .put("provider", icu ? "icu" : null)
                    .text("locale", source.name().replace(ICU_SUFFIX, ""));
        }
        Definition stored = database.collation(source);
        if (stored == null) {
            throw start.error("collation " + source + " does not exist");
        }
        return new Attributes(stored);
    }

    /** What PostgreSQL 16 and later store for an ICU locale: {@code de-DE-u-co-phonebk} for {@code de_DE@collation=phonebook}. */
    private static String languageTag(String locale) {
        String[] parts = locale.toLowerCase(Locale.ROOT).split("@", 2);
        String language = parts[0].replaceFirst("\\..*", "").replace('_', '-');
        String tag = language.isEmpty() || language.equals("root") ? "und" : language;
        if (parts.length > 1) {
            tag += Pattern.compile("[;=]")
                    .splitAsStream(parts[1])
                    .map(word -> ABBREVIATIONS.getOrDefault(word, word))
                    .collect(joining("-", "-u-", ""));
        }
        try {
            return new Locale.Builder()
                    .setLanguageTag(tag.replace("-true", ""))
                    .build()
                    .toLanguageTag();
        } catch (IllformedLocaleException unknownForm) {
            return locale;
        }
    }
}
