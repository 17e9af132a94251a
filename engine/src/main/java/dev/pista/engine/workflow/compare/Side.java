package dev.pista.engine.workflow.compare;

import dev.pista.engine.database.connect.Target;
import dev.pista.engine.source.files.GitRevisions;
import dev.pista.engine.text.PistaException;
import dev.pista.engine.text.SourceFile;
import dev.pista.engine.workflow.project.Config;
import dev.pista.engine.workflow.project.Project;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

/** One of the two things that are compared. */
public sealed interface Side {
    /** What people call it. It holds no secret. */
    String name();

    record Database(String name, Target target) implements Side {}

    /**
     * Schema files.
     *
     * @param reader may wait for the disk, and runs on a thread of its own
     */
    record Files(String name, Supplier<List<SourceFile>> reader, Config config) implements Side {
        /** What the paths held at a git revision, read under the options that the project has now. */
        public static Files atRevision(Project project, List<Path> paths, String revision) {
            Supplier<List<SourceFile>> reader = () -> {
                List<SourceFile> files = new GitRevisions(project.folder())
                        .read(revision, paths).stream()
                                .filter(file ->
                                        !project.isPreSql(Path.of(file.name().substring(revision.length() + 1))))
                                .toList();
                if (files.isEmpty()) {
                    // Compared as an empty schema, it would ask for every table to be dropped.
                    throw new PistaException("the project has no schema file at revision " + revision);
                }
                return files;
            };
            return new Files("Files at " + revision, reader, project.config());
        }
    }
}
