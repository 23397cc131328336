import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.FutureTask;
import javafx.application.Platform;
import javafx.scene.Scene;
import javafx.scene.web.WebView;
import javafx.stage.Stage;

/**
 * A JavaFX WebView, which is the engine of Cytoscape's side pane.
 *
 * <p>Its one argument is a width. It answers each line of input with one line. The input is an
 * address to load, or a script to evaluate.
 */
public class SidePane {
  private static WebView view;

  public static void main(String[] arguments) throws Exception {
    Platform.startup(() -> open(Double.parseDouble(arguments[0])));
    var input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
    for (String line; (line = input.readLine()) != null; ) {
      String request = line;
      var task = new FutureTask<>(() -> answer(request));
      Platform.runLater(task);
      System.out.println(task.get());
    }
    System.exit(0);
  }

  private static void open(double width) {
    view = new WebView();
    view.getEngine().setUserAgent(view.getEngine().getUserAgent() + " CyBrowser");
    var stage = new Stage();
    stage.setScene(new Scene(view, width, 800));
    stage.show();
  }

  private static Object answer(String request) {
    if (!request.matches("(file|http):.*")) return view.getEngine().executeScript(request);
    view.getEngine().load(request);
    return "null";
  }
}
