import java.io.BufferedReader;
import java.io.FileReader;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import weka.attributeSelection.ASEvaluation;
import weka.attributeSelection.AttributeEvaluator;
import weka.attributeSelection.InfoGainAttributeEval;
import weka.attributeSelection.ReliefFAttributeEval;
import weka.classifiers.trees.J48;
import weka.core.Instance;
import weka.core.Instances;
import weka.core.SparseInstance;

/**
 * Runs Weka 3.6 once for each target, and prints a line for each: seconds, then the results.
 *
 * <p>Arguments: ig|relieff|j48, an ARFF file whose last attributes are the targets, the number of
 * targets, the number of training rows, dense|sparse, and the number of runs to take the least
 * time of. The time is this thread's alone, without reading, copying or garbage collection.
 */
public class WekaDriver {
  public static void main(String[] arguments) throws Exception {
    Instances all = new Instances(new BufferedReader(new FileReader(arguments[1])));
    int features = all.numAttributes() - Integer.parseInt(arguments[2]);
    int trainingRows = Integer.parseInt(arguments[3]);
    boolean dense = arguments[4].equals("dense");
    int runs = Integer.parseInt(arguments[5]);
    for (int target = features; target < all.numAttributes(); target++) {
      Instances data = withOneTarget(all, features, target, dense);
      Instances train = new Instances(data, 0, trainingRows);
      double seconds = Double.POSITIVE_INFINITY;
      double[] results = null;
      for (int run = 0; run < runs; run++) {
        long start = now();
        results = arguments[0].equals("j48") ? tree(train, data) : scores(arguments[0], train);
        seconds = Math.min(seconds, (now() - start) / 1e9);
        if (seconds > 2) break;
      }
      System.out.println(seconds + ", " + Arrays.toString(results).replaceAll("[\\[\\]]", ""));
    }
  }

  static long now() {
    return ManagementFactory.getThreadMXBean().getCurrentThreadCpuTime();
  }

  static Instances withOneTarget(Instances all, int features, int target, boolean dense) {
    Instances data = new Instances(all, 0);
    for (int column = all.numAttributes() - 1; column >= features; column--) {
      if (column != target) data.deleteAttributeAt(column);
    }
    data.setClassIndex(features);
    for (int row = 0; row < all.numInstances(); row++) {
      double[] values = Arrays.copyOf(all.instance(row).toDoubleArray(), features + 1);
      values[features] = all.instance(row).value(target);
      data.add(dense ? new Instance(1, values) : new SparseInstance(1, values));
    }
    return data;
  }

  /** The number of leaves, then the class of each row that follows the training rows. */
  static double[] tree(Instances train, Instances data) throws Exception {
    J48 tree = new J48();
    tree.buildClassifier(train);
    double[] results = new double[1 + data.numInstances() - train.numInstances()];
    results[0] = tree.measureNumLeaves();
    for (int at = 1; at < results.length; at++) {
      results[at] = tree.classifyInstance(data.instance(train.numInstances() + at - 1));
    }
    return results;
  }

  static double[] scores(String measure, Instances train) throws Exception {
    ASEvaluation evaluator =
        measure.equals("ig") ? new InfoGainAttributeEval() : new ReliefFAttributeEval();
    evaluator.buildEvaluator(train);
    double[] results = new double[train.classIndex()];
    for (int feature = 0; feature < results.length; feature++) {
      results[feature] = ((AttributeEvaluator) evaluator).evaluateAttribute(feature);
    }
    return results;
  }
}
