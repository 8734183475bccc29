import org.apache.pig.EvalFunc;
import org.apache.pig.data.Tuple;

/** A Pig function that puts the variable SUFFIX after a word, and fails on one word. */
public class Shout extends EvalFunc<String> {
    @Override
    public String exec(Tuple input) throws java.io.IOException {
        if (input.get(0).equals("poison")) {
            throw new IllegalStateException("cannot shout " + input.get(0));
        }
        return input.get(0) + System.getenv("SUFFIX");
    }
}
