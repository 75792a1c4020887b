package dev.paceproof.load.workload;

import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

/**
 * The words and sentence patterns of synthetic prompts. The words are common enough to be one token each for most
 * tokenizers. In a pattern, {@code <name>} stands for any word of that list.
 */
final class Grammar {
    static final Map<String, List<String>> WORDS = Map.of(
            "<Start>", split("The One My Our Her His Their That This Another"),
            "<det>", split("the one that this her his their another"),
            "<kind>",
                    split("old young tired quiet careful clever proud poor rich brave gentle serious happy strange"
                            + " famous curious patient honest busy wise tall friendly nervous lonely"),
            "<person>",
                    split("farmer doctor teacher captain king queen soldier writer student driver artist friend"
                            + " brother sister mother father neighbor judge hunter engineer merchant pilot nurse girl boy"
                            + " woman man guard cook poet"),
            "<did>",
                    split(
                            "found carried opened watched bought sold painted dropped moved studied wanted lost"
                                    + " brought took left kept noticed remembered described examined covered touched checked hid"),
            "<went>", split("walked ran waited stood sat worked slept stopped arrived stayed lived appeared"),
            "<look>",
                    split("small large heavy broken golden wooden silver red blue green white black empty ancient"
                            + " secret beautiful tiny narrow bright dark simple yellow"),
            "<thing>",
                    split("box letter map book key ring coat boat clock lamp bag stone picture bottle chair basket"
                            + " mirror machine table bell cup knife wheel flag"),
            "<place>",
                    split("river market bridge forest village station garden castle church mountain lake road farm"
                            + " tower school library island valley kitchen gate beach hill camp field"),
            "<near>", split("near behind beside by outside beyond"));

    /** A story's first sentence, which differs from other stories' as early as it can. */
    static final String OPENING = "<Start> <kind> <person> <did> <det> <look> <thing> <near> the <place> .";

    static final List<String> SENTENCES = List.of(
            OPENING,
            "The <person> <went> .",
            "The <kind> <person> <went> .",
            "She <did> the <look> <thing> .",
            "He <did> the <thing> .",
            "They <went> <near> the <place> .",
            "Nobody knew why the <person> <went> there .",
            "It was late , and the <place> was quiet .",
            "The <thing> was <look> , but the <person> <did> it .",
            "That night , the <person> <went> <near> the <look> <place> .",
            "In the morning , <det> <kind> <person> <did> the <thing> again .",
            "When the <person> <went> <near> the <place> , she <did> <det> <look> <thing> .",
            "After the storm , the <person> and his <person> <went> <near> the <place> .",
            "Years before , <det> <person> had hidden the <look> <thing> <near> the <place> .",
            "Then the <kind> <person> asked who <did> the <thing> , and the <person> did not answer .",
            "The <person> said that the <look> <thing> came from the <place> <near> the <place> .",
            "While the <person> <went> <near> the <place> , <det> <kind> <person> <did> the <thing> .");

    /** What a chat prompt ends with, so that a model writes on and does not comment, and its answers differ. */
    static final List<String> CHAT_ENDINGS = List.of(
            "Write a very long story about the <kind> <person> and the <look> <thing> .",
            "Write a long story about the <person> and the <thing> .",
            "Write a long letter to the <person> about this .",
            "Write a long history of the <look> <place> .",
            "Write a long history of the <place> .",
            "Continue the story .");

    /** A completion that ends with a request ends at once, and one that ends with the story repeats a sentence. */
    static final List<String> COMPLETION_ENDINGS = List.of(
            "This is the whole story of what happened next . Many years ago , in the", "Many years ago , in the");

    private Grammar() {}

    static List<String> split(String text) {
        return List.of(text.split(" ", -1));
    }

    static boolean isPunctuation(String piece) {
        return piece.equals(".") || piece.equals(",");
    }

    /** Every word that a prompt can hold, once. */
    static List<String> vocabulary() {
        return Stream.of(SENTENCES, CHAT_ENDINGS, COMPLETION_ENDINGS)
                .flatMap(List::stream)
                .flatMap(pattern -> split(pattern).stream())
                .flatMap(piece -> WORDS.getOrDefault(piece, List.of(piece)).stream())
                .filter(piece -> !isPunctuation(piece))
                .distinct()
                .toList();
    }
}
