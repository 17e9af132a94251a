package dev.pista.engine.source.read;

import static java.util.stream.Collectors.joining;

import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Options;
import dev.pista.engine.schema.Publication;
import dev.pista.engine.schema.Table;
import dev.pista.engine.source.draft.Instruction.Phase;
import dev.pista.engine.source.draft.Mark;
import dev.pista.engine.source.draft.OnClash;
import dev.pista.engine.source.draft.SchemaDraft;
import dev.pista.engine.source.script.DirectiveKind;
import dev.pista.engine.text.Token;
import dev.pista.engine.text.grammar.SqlParser.AlterPublicationContext;
import dev.pista.engine.text.grammar.SqlParser.CreatePublicationContext;
import dev.pista.engine.text.grammar.SqlParser.PublishedContext;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.stream.Stream;

/** Reads publications. They are built last, since a table brings its children along. */
final class PublicationReader {
    private static final List<String> OPERATIONS = List.of("insert", "update", "delete", "truncate");
    private static final Map<String, String> DEFAULTS = Map.of(
            "publish",
            String.join(", ", OPERATIONS),
            "publish_via_partition_root",
            "false",
            "publish_generated_columns",
            "none");

    private PublicationReader() {}

    private record Entry(Publication.Published table, boolean only) {}

    /** The tables and schemas that a statement lists. */
    private record Members(List<Entry> tables, List<String> schemas) {
        Publication addTo(SchemaDraft draft, Publication old) {
            // A dump adds its tables one statement at a time, so the list is not sorted anew for each.
            List<Publication.Published> all = new ArrayList<>(old.tables());
            for (Publication.Published added : expanded(draft).values()) {
                int at = Collections.binarySearch(all, added, Comparator.comparing(Publication.Published::table));
                if (at >= 0) {
                    all.set(at, added);
                } else {
                    all.add(-at - 1, added);
                }
            }
            return with(old, all, Stream.concat(old.schemas().stream(), schemas.stream()));
        }

        Publication dropFrom(SchemaDraft draft, Publication old) {
            Set<Name> dropped = expanded(draft).keySet();
            List<Publication.Published> kept = old.tables().stream()
                    .filter(table -> !dropped.contains(table.table()))
                    .toList();
            return with(old, kept, old.schemas().stream().filter(schema -> !schemas.contains(schema)));
        }

        private Map<Name, Publication.Published> expanded(SchemaDraft draft) {
            Map<Name, Publication.Published> all = new TreeMap<>();
            for (Entry entry : tables) {
                Publication.Published table = entry.table();
                boolean partitioned = draft.find(ObjectId.of(Kind.TABLE, table.table())) instanceof Table found
                        && found.isPartitioned();
                for (Name name : draft.tables().family(table.table(), entry.only() || partitioned)) {
                    all.put(name, new Publication.Published(name, table.columns(), table.filter()));
                }
            }
            return all;
        }
    }

    static void create(StatementScope in, CreatePublicationContext node) {
        Options options = withOptions(Options.NONE, OptionReader.options(in.source(), node.optionList()));
        Publication empty =
                new Publication(in.source().value(node.name()), node.ALL() != null, List.of(), List.of(), options);
        Members members = members(in, node.published());
        Mark mark = in.mark(node, DirectiveKind.RENAMED_FROM, DirectiveKind.IGNORE);
        in.emit(
                Phase.DEFINITIONS,
                mark.span(),
                draft -> draft.declare(members.addTo(draft, empty), mark, OnClash.FAIL));
    }

    static void alter(StatementScope in, AlterPublicationContext node) {
        ObjectId id = ObjectId.global(Kind.PUBLICATION, in.source().value(node.name()));
        Members members = members(in, node.published());
        Options options = OptionReader.options(in.source(), node.optionList());
        boolean replaces = node.SET() != null && node.optionList() == null;
        boolean drops = node.DROP() != null;
        in.emit(Phase.DEFINITION_CHANGES, in.source().span(node), draft -> {
            Publication old = draft.require(id, Publication.class);
            Publication base = new Publication(
                    old.name(),
                    old.allTables(),
                    replaces ? List.of() : old.tables(),
                    replaces ? List.of() : old.schemas(),
                    withOptions(old.options(), options));
            draft.replace(drops ? members.dropFrom(draft, base) : members.addTo(draft, base));
        });
    }

    /** A bare name continues the list that the last keyword started. */
    private static Members members(StatementScope in, List<PublishedContext> nodes) {
        List<Entry> tables = new ArrayList<>();
        List<String> schemas = new ArrayList<>();
        boolean listsSchemas = false;
        for (PublishedContext node : nodes) {
            listsSchemas = node.SCHEMA() != null || (listsSchemas && node.TABLE() == null);
            if (listsSchemas) {
                Token name = in.source().token(Source.to(node) - 1);
                schemas.add(name.is("current_schema") ? in.settings().creationSchema() : name.value());
            } else {
                Publication.Published table = new Publication.Published(
                        in.relation(node.relation()),
                        in.source().names(node.names()).stream().sorted().toList(),
                        in.source().optionalExpression(node.enclosed()));
                tables.add(new Entry(table, node.relation().ONLY() != null));
            }
        }
        return new Members(tables, schemas);
    }

    private static Options withOptions(Options old, Options given) {
        Map<String, String> values = new HashMap<>(old.values());
        given.values().forEach((name, written) -> values.put(name, canonical(name, written.toLowerCase(Locale.ROOT))));
        values.entrySet().removeAll(DEFAULTS.entrySet());
        return Options.of(values);
    }

    private static String canonical(String option, String value) {
        return switch (option) {
            case "publish" -> OPERATIONS.stream().filter(value::contains).collect(joining(", "));
            case "publish_via_partition_root" ->
                String.valueOf(Set.of("true", "on", "1").contains(value));
            default -> value;
        };
    }

    private static Publication with(Publication old, Collection<Publication.Published> tables, Stream<String> schemas) {
        return new Publication(
                old.name(),
                old.allTables(),
                List.copyOf(tables),
                schemas.distinct().sorted().toList(),
                old.options());
    }
}
