package dev.pista.engine.workflow.project;

import dev.pista.engine.plan.print.PreSql;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.mapping.SchemaMap;
import dev.pista.engine.source.ParsedFiles;
import dev.pista.engine.source.SchemaParser;
import dev.pista.engine.text.Diagnostic;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.session.PlanningSession;
import java.util.List;

/** Schema files, read as a {@link Config} says: under its search path, and through its schema map. */
public record DesiredSchema(ParsedFiles parsed, SchemaMap schemaMap) {
    public static DesiredSchema parse(SchemaParser parser, List<SourceFile> files, Config config) {
        SchemaMap map = config.schemaMap();
        return new DesiredSchema(
                parser.parse(files, map.fileSearchPath(config.fileSearchPath())).refusingBlankInput(), map);
    }

    /** The same, where the pre-SQL may create what the files use. */
    public DesiredSchema after(PreSql preSql) {
        return preSql.always().isEmpty() && preSql.concurrently().isEmpty()
                ? this
                : new DesiredSchema(parsed.after(List.of(preSql.always(), preSql.concurrently())), schemaMap);
    }

    /** Fails with all the errors that can be found without a database. */
    public DesiredSchema requireValid() {
        if (parsed.diagnostics().stream().anyMatch(Diagnostic::isError)) {
            throw new PistaException(parsed.diagnostics());
        }
        return this;
    }

    /** What to plan, in the database's own names. */
    public Declarations declarations(PlanningSession session) {
        return schemaMap.declarations(session.surroundings(), parsed::declarations);
    }
}
