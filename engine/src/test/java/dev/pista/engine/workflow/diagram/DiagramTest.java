package dev.pista.engine.workflow.diagram;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pista.engine.database.connect.Cancellation;
import dev.pista.engine.plan.DropKind;
import dev.pista.engine.plan.PlanOptions;
import dev.pista.engine.schema.Declarations;
import dev.pista.engine.schema.Kind;
import dev.pista.engine.schema.Name;
import dev.pista.engine.schema.ObjectId;
import dev.pista.engine.schema.Schema;
import dev.pista.engine.testing.Plans;
import dev.pista.engine.testing.TestDatabase;
import dev.pista.engine.testing.TestPostgres;
import dev.pista.engine.workflow.review.Change;
import dev.pista.engine.workflow.review.PlanReview;
import dev.pista.engine.workflow.session.PlanningSession;
import dev.pista.engine.workflow.sync.Status;
import java.awt.image.BufferedImage;
import java.io.ByteArrayInputStream;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import javax.imageio.ImageIO;
import javax.xml.parsers.DocumentBuilderFactory;
import org.junit.jupiter.api.Test;

/** What a diagram holds, where it goes, and how it is written. */
class DiagramTest {
    private static Diagram ofFiles(String sql) {
        Schema schema = Plans.parse(sql).declarations().schema();
        return Diagram.of("<title>", schema, Diagram.wholeOf(schema));
    }

    private static List<String> described(Diagram diagram) {
        return diagram.tables().stream()
                .map(table -> table.status().sign() + table.name().name() + " "
                        + table.alerts().stream()
                                .map(alert -> alert.text().replaceAll(", .*", ""))
                                .toList() + " "
                        + table.lines().stream()
                                .map(line -> line.status().sign() + line.name() + " " + line.detail())
                                .toList()
                        + " "
                        + table.notes())
                .toList();
    }

    @Test
    void aPlanMarksWhatItCarriesOutAndPutsTheRiskiestFirst() {
        try (TestDatabase database = TestPostgres.create("""
                        CREATE TABLE a_same (id int PRIMARY KEY);
                        CREATE TABLE big AS SELECT generate_series(1, 60000) AS id, 1 AS kept;
                        CREATE TABLE gone AS SELECT 1 AS id;
                        CREATE TABLE old (was int);
                        ANALYZE""");
                PlanningSession session = PlanningSession.open(database.target(), Plans.PUBLIC, new Cancellation())) {
            Declarations declared = session.declarations(Plans.parse("""
                    CREATE TABLE a_same (id int PRIMARY KEY);
                    CREATE TABLE big (id bigint);
                    CREATE TABLE fresh (a int REFERENCES a_same);
                    -- pista:renamed-from old
                    CREATE TABLE renamed (
                        -- pista:renamed-from was
                        now int
                    );"""));
            PlanOptions options = new PlanOptions(Plans.PUBLIC, Set.of(DropKind.TABLE), Set.of(), Set.of());
            Diagram diagram = Diagram.of("", PlanReview.of(session, declared, options, Set.of()), Plans.PUBLIC);
            assertThat(described(diagram))
                    .startsWith(
                            "~big [rewrite] [~id integer → bigint, =kept integer] []",
                            "−gone [loses data] [−id integer] []")
                    .contains("+fresh [] [+a integer] []", "~renamed [] [~now integer, was was] [was old]")
                    .endsWith("=a_same [] [=id integer] []");
            assertThat(diagram.links()).extracting(Diagram.Link::status).containsExactly(Status.ADDED);

            Change fresh = new Change.OfObject(ObjectId.of(Kind.TABLE, new Name("public", "fresh")));
            assertThat(described(
                            Diagram.of("", PlanReview.of(session, declared, options, Set.of(fresh)), Plans.PUBLIC)))
                    .hasSize(4)
                    .noneMatch(table -> table.contains("fresh"));
        }
    }

    @Test
    void aLargeSchemaHasEveryTableOnceAndEveryKeyAsALineOrAName() {
        Diagram diagram = ofFiles("CREATE TABLE users (id int PRIMARY KEY);"
                + IntStream.range(0, 200)
                        .mapToObj(n ->
                                "CREATE TABLE m%d_t%d (id int PRIMARY KEY, a text, b text, author int REFERENCES users, parent int REFERENCES m%d_t%d);"
                                        .formatted(n % 7, n, n / 2 % 7, n / 2))
                        .collect(joining()));
        DiagramLayout layout = DiagramLayout.of(diagram.part(Set.of(), false, null));
        List<PlacedBox> boxes = List.copyOf(layout.boxes());
        assertThat(boxes)
                .hasSize(201)
                .allMatch(box -> boxes.stream()
                                .filter(other -> other.area().meets(box.area()))
                                .count()
                        == 1);
        assertThat(layout.area().width() / layout.area().height()).isBetween(1.0, 3.0);
        long lines = layout.frames().stream()
                .mapToLong(frame -> frame.routes().size())
                .sum();
        long names = boxes.stream()
                .flatMap(box -> box.anchors().stream())
                .filter(PlacedBox.Anchor::reference)
                .count();
        assertThat(lines + names).isEqualTo(400);

        Diagram focused = diagram.part(Set.of(diagram.find("m3_t3")), false, null);
        assertThat(focused.tables())
                .extracting(table -> table.name().name())
                .containsExactly("m0_t7", "m1_t1", "m3_t3", "m6_t6", "users");
        assertThat(diagram.search("USERS")).hasSize(1);
        assertThat(diagram.search("auth")).hasSize(200);
    }

    @Test
    void partitionsAreOneBoxAndANameInTwoSchemasMustBeQualified() {
        Diagram diagram = ofFiles("""
                CREATE TABLE a.t (id int) PARTITION BY LIST (id);
                CREATE TABLE a.t1 PARTITION OF a.t DEFAULT;
                CREATE TABLE b.t (id int);""");
        assertThat(described(diagram)).containsExactly("=t [] [=id integer] [1 partition]", "=t [] [=id integer] []");
        assertThatThrownBy(() -> diagram.find("t")).hasMessageContaining("a.t and b.t");
        assertThat(diagram.find("b.t")).isEqualTo(new Name("b", "t"));
    }

    @Test
    void namesStayTextInEveryFormat() throws Exception {
        Diagram diagram = ofFiles("""
                CREATE TABLE "<script>&" (pk numeric(8,2) PRIMARY KEY);
                CREATE TABLE "%%{init}""]" (U&"a\\000Ab\\0001" numeric REFERENCES "<script>&");""");
        org.w3c.dom.Document svg = DocumentBuilderFactory.newInstance()
                .newDocumentBuilder()
                .parse(new ByteArrayInputStream(DiagramFormat.SVG.write(diagram)));
        assertThat(svg.getElementsByTagName("script").getLength()).isZero();
        assertThat(svg.getDocumentElement().getTextContent()).contains("<title>", "<script>&", "%%{init}\"]");
        assertThat(new String(DiagramFormat.MERMAID.write(diagram), UTF_8))
                .contains("[\"#60;script#62;#38;\"] {", "numeric(8_2) _pk PK \"pk, numeric(8,2)\"", " }o--o| ")
                .doesNotContain("<", "%%");
        BufferedImage png = ImageIO.read(new ByteArrayInputStream(DiagramFormat.PNG.write(diagram)));
        assertThat(png.getRGB(0, 0, png.getWidth(), png.getHeight(), null, 0, png.getWidth()))
                .contains(0xff000000 | Ink.TITLE.rgb(), 0xff000000 | Ink.TEXT.rgb());
    }
}
