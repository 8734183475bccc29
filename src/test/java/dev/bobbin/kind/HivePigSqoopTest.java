package dev.bobbin.kind;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class HivePigSqoopTest {
    @Test
    void hiveGetsBobbinsSettingsAfterTheUsersArgumentsAndForBothEngines() {
        String fields = "kind: hive, execute: '-- x', args: [--hiveconf, mapreduce.job.tags=x], libJars: /udf.jar,"
                + " conf: {tez.queue.name: etl, tez.application.tags: mine}";
        assertThat(Translated.onYarn(fields).command())
                .containsSubsequence("mapreduce.job.tags=x", "mapreduce.job.tags=TAG")
                .contains("mapreduce.job.queuename=etl", "tez.queue.name=etl", "tez.application.tags=TAG,mine")
                .contains("tez.am.max.app.attempts=1", "hive.aux.jars.path=<workUri>udf.jar")
                .endsWith("-e", " -- x");
    }

    @Test
    void pigGetsTheUsersArgumentsStraightAfterTheDefinitionsAndRunsLocallyWithoutYarn() {
        String fields =
                "kind: pig, file: /a.pig, args: [-Da=b], libJars: [/udf.jar], conf: {pig.additional.jars: x.jar}";
        assertThat(Translated.onYarn(fields).command())
                .contains("-Dpig.additional.jars=udf.jar,x.jar")
                .endsWith("-Da=b", "-verbose", "-f", "a.pig");
        assertThat(Translated.embedded(fields).command()).endsWith("-x", "local", "-f", "a.pig");
    }

    @Test
    void sqoopGetsHadoopsOptionsBetweenItsFirstWordAndTheRest() {
        Translated job = Translated.onYarn("kind: sqoop, args: [import, --table, t], libDir: /drivers");
        assertThat(job.command())
                .startsWith("<program>", "import", "-D")
                .endsWith("-libjars", "<workUri>libDir/*", "--table", "t");
        assertThat(job.env().get("HADOOP_CLASSPATH")).endsWith(":<workDir>/libDir/*");
    }

    @Test
    void anOptionsFileThatLeadsSqoopsArgumentsIsSplitLikeTheField() {
        assertThat(Translated.onYarn("kind: sqoop, args: [--options-file, a.txt, --table, t]")
                        .command())
                .containsSequence("<program>", "a.txt", "-D")
                .endsWith("--options-file", ".sqoop-words", "--table", "t");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            kind: hive                             | execute: give either this or file
            kind: pig, execute: x, file: /a.pig    | execute: give either this or file
            kind: hive, execute: ' '               | execute: is empty
            kind: sqoop                            | args: give either this or optionsFile
            kind: sqoop, args: [--options-file]    | args: names no file
            """)
    void anIncompleteJobIsRefused(String fields, String message) {
        assertThatThrownBy(() -> Translated.onYarn(fields)).hasMessageContaining(message);
    }
}
