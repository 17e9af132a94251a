package dev.pista.engine.plan.rewrite;

import static java.util.stream.Collectors.toSet;

import dev.pista.engine.database.catalog.UnfinishedRewrite;
import dev.pista.engine.schema.Indexes;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.Table;
import dev.pista.engine.schema.TableMember;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/**
 * The new table of an online rewrite, and how it gets its rows. Names are those that hold after the swap.
 *
 * @param sources the old table and then its partitions
 * @param tables the new table and then its partitions, parents first, with only the defaults that fill new columns
 * @param serials the new columns that bring a sequence of their own
 * @param members its indexes, keys and valid checks, those of partitions before those of their parents
 * @param searchPath the path that its texts were written for
 */
public record Shadow(
        Helpers helpers,
        List<Table> sources,
        List<Table> tables,
        Set<String> serials,
        List<TableMember> members,
        RowMapping rows,
        List<String> searchPath) {
    /** The helpers are named after all that they do, so a later plan finds them only if it would make the same ones. */
    public static Shadow of(
            List<Table> sources,
            List<Table> tables,
            Set<String> serials,
            List<TableMember> members,
            RowMapping rows,
            List<String> searchPath) {
        Shadow unnamed = new Shadow(
                new Helpers(UnfinishedRewrite.SCHEMA_PREFIX), sources, tables, serials, members, rows, searchPath);
        ShadowDdl ddl = new ShadowDdl(unnamed);
        String definition = String.join(
                "\n",
                sources.stream().map(Table::name).toList().toString(),
                sources.get(0).columns().stream()
                        .map(column -> column.name() + " " + column.type())
                        .toList()
                        .toString(),
                ddl.create(),
                members.stream().map(ddl::build).toList().toString(),
                new HelperFunctions(unnamed).create());
        String digest = UUID.nameUUIDFromBytes(definition.getBytes(StandardCharsets.UTF_8))
                .toString();
        Helpers helpers = new Helpers(UnfinishedRewrite.SCHEMA_PREFIX + digest.substring(digest.lastIndexOf('-') + 1));
        return new Shadow(helpers, sources, tables, serials, members, rows, searchPath);
    }

    public Name name() {
        return sources.get(0).name();
    }

    /** Where a table or an index of the new table is until the swap. */
    Name placed(Name name) {
        return new Name(helpers.schema(), name.name());
    }

    /** The old tables that hold rows. */
    List<Table> leaves() {
        return sources.stream().filter(table -> !table.isPartitioned()).toList();
    }

    /** Whether one of the new table's own indexes finds a row by its key. */
    boolean hasKeyIndex() {
        Set<String> key = rows.key().stream().map(RowMapping.KeyPart::shadow).collect(toSet());
        return members.stream()
                .filter(member -> member.table().equals(name()))
                .map(Indexes::of)
                .filter(Objects::nonNull)
                .map(RowMapping::plainColumns)
                .anyMatch(columns -> columns.size() >= key.size() && key.containsAll(columns.subList(0, key.size())));
    }
}
