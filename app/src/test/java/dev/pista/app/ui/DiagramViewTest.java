package dev.pista.app.ui;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pista.app.ui.shell.Shell;
import dev.pista.engine.text.Position;
import dev.pista.engine.workflow.diagram.Area;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import javafx.event.ActionEvent;
import javafx.scene.control.ComboBox;
import javafx.scene.input.KeyCode;
import org.junit.jupiter.api.Test;

/** The Diagram view, and the diagram in Review. */
class DiagramViewTest extends DiagramTestBase {
    private static final String SHOP = WITH_NOTE + """
            CREATE TABLE shops (id int PRIMARY KEY);
            CREATE TABLE staff (
                shop int REFERENCES shops
            );
            """;

    private void choose(int index) {
        onFx(() -> lookup("#diagram-source")
                .queryAs(ComboBox.class)
                .getSelectionModel()
                .select(index));
    }

    @Test
    void showsThePlanTheFilesOrADatabaseAndLeadsToTheDeclaration() throws IOException {
        plan(SHOP);
        List<Position> asked = new CopyOnWriteArrayList<>();
        onFx(() -> workspace().showInEditor().listen(asked::add));
        run("Diagram");
        awaitTables("~orders", "+shops", "+staff");
        clickName("public.staff.shop");
        await("the editor", () -> shell().viewProperty().get() == Shell.View.EDIT);
        assertThat(asked).extracting(Position::line).containsExactly(4);

        run("Diagram");
        choose(1);
        awaitTables("=orders", "=shops", "=staff");
        choose(2);
        awaitTables("=orders");
        clickName("public.orders");
        awaitText("CREATE TABLE public.orders");
    }

    @Test
    void aLargeSchemaIsSearchedZoomedAndFocused() throws IOException {
        openProject(SHOP
                + IntStream.range(0, 160)
                        .mapToObj(n -> "CREATE TABLE t" + n + " (id int);\n")
                        .collect(joining()));
        run("Diagram");
        awaitText("163 tables");
        await(
                "all of it in sight",
                () -> canvas().sight().width()
                        >= canvas().drawnLayout().orElseThrow().area().width());

        fill("diagram-search", "staff");
        awaitText("163 tables, 1 found");
        onFx(() -> lookup("#diagram-search").query().fireEvent(new ActionEvent()));
        await(
                "the table in the middle",
                () -> canvas().drawnLayout()
                        .orElseThrow()
                        .boxAt(canvas().sight().middle())
                        .filter(box -> box.title().equals("staff"))
                        .isPresent());
        Area before = fromFx(() -> canvas().sight());
        onFx(() -> canvas().requestFocus());
        type(KeyCode.EQUALS, 3);
        await(
                "the minimap",
                () -> canvas().sight().width() < before.width()
                        && lookup("#minimap").query().isVisible());
        clickOn("#minimap");
        await(
                "the middle of the diagram",
                () -> Math.abs(canvas().sight().middle().x()
                                - canvas().drawnLayout()
                                        .orElseThrow()
                                        .area()
                                        .middle()
                                        .x())
                        < 50);

        clickOn("#diagram-focus");
        awaitTables("=shops", "=staff");
        Path saved = temporary.resolve("part.mmd");
        dialogs.answer(saved);
        run("Save the Diagram…");
        awaitText("Saved ");
        assertThat(saved).content().contains("t_staff }o--o| t_shops").doesNotContain("orders");
    }

    @Test
    void reviewDrawsItsPlanAndFollowsAnEdit() throws IOException {
        plan(SHOP);
        run("Diagram of the Plan");
        awaitTables("~orders", "+shops", "+staff");
        onFx(() -> workspace().documents().all().get(0).setText(SHOP.replace(WITH_NOTE, ORDERS)));
        awaitTables("+shops", "+staff");
    }
}
