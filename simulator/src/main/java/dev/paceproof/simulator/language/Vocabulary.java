package dev.paceproof.simulator.language;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The fixed tokens: 256 bytes, two markers, and the common words that the model writes, each led by a space. */
public final class Vocabulary {
    public static final int START = 256;
    public static final int END = 257;

    /** The marks around reasoning follow the words. Only a thinking model has them. */
    public static final int THINK = 569;

    public static final int THINK_END = 570;
    public static final String THINK_TEXT = "<think>";
    public static final String THINK_END_TEXT = "</think>";

    static final String START_TEXT = "<|im_start|>";
    static final String END_TEXT = "<|im_end|>";
    static final int FIRST_WORD = 258;

    private static final String[] WORDS = """
            the of and to a in is that it was for on are as with his they at be this from have or by one had not
            but what all were when we there can an your which their said if do will each about how up out them then
            she many some so these would other into has more her two like him see time could no make than first been
            its who now people my made over did down only way find use may water long little very after words called
            just where most know get through back much before go good new write our used me man too any day same
            right look think also around another came come work three word must because does part even place well
            such here take why things help put years different away again off went old number great tell men say
            small every found still between name should home big give air line set own under read last never us left
            end along while might next sound below saw something thought both few those always looked show large
            often together asked house world going want school important until form food keep children feet land side
            without boy once animals life enough took sometimes four head above kind began almost live page got earth
            need far hand high year mother light parts country father let night following picture being study second
            eyes soon times story boys since white days ever paper hard near sentence better best across during today
            others however sure means knew try told young miles sun ways thing whole hear example heard several change
            answer room sea against top turned learn point city play toward five using himself usually money seen car
            morning given order red door become ship short true early river music table north field plant tree
            """.split("\\s+");

    /** A prime, so that any stride visits every word before it repeats one. */
    static final int WORD_COUNT = 311;

    private static final Map<String, Integer> IDS = new HashMap<>();

    static {
        for (int id = FIRST_WORD; id < FIRST_WORD + WORD_COUNT; id++) {
            IDS.put(word(id), id);
        }
    }

    private Vocabulary() {}

    /** Any word, chosen by a hash. */
    public static int anyWord(long hash) {
        return FIRST_WORD + Math.floorMod(hash, WORD_COUNT);
    }

    static boolean isWord(int id) {
        return id >= FIRST_WORD && id < FIRST_WORD + WORD_COUNT;
    }

    static String word(int id) {
        return " " + WORDS[id - FIRST_WORD];
    }

    static @Nullable Integer idOf(String word) {
        return IDS.get(word);
    }
}
