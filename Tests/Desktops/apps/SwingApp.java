import javax.swing.*;

/** A Swing window with GTK's look. */
public class SwingApp {
  public static void main(String[] arguments) throws Exception {
    UIManager.setLookAndFeel("com.sun.java.swing.plaf.gtk.GTKLookAndFeel");
    JFrame frame = new JFrame("Swing");
    frame.add(new JButton("A button"), "North");
    frame.add(new JTextArea("Some words"));
    frame.setSize(800, 500);
    frame.setVisible(true);
  }
}
