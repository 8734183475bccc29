/** A Hive function that puts the variable SUFFIX after a word. */
@SuppressWarnings("deprecation")
public class Suffixed extends org.apache.hadoop.hive.ql.exec.UDF {
    public String evaluate(String word) {
        return word + System.getenv("SUFFIX");
    }
}
