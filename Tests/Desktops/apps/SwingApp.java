import javax.swing.*;

/** A Swing window with GTK's look. */
public class SwingApp {
  public static void main(String[] arguments) throws Exception {
    UIManager.setLookAndFeel("com.sun.java.swing.plaf.gtk.GTKLookAndFeel");
    JFrame frame = new JFrame("Swing");
    JMenu menu = new JMenu("File");
    menu.setMnemonic('F');
    menu.add("Open");
    menu.add("Save");
    frame.setJMenuBar(new JMenuBar());
    frame.getJMenuBar().add(menu);
    frame.add(new JTextArea("Some words"));
    frame.add(new JButton("A button"), "South");
    frame.setSize(800, 500);
    frame.setVisible(true);
  }
}
