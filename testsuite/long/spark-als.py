"""Factorizes a random matrix of ratings with Spark's ALS: spark-als.py ITERATIONS"""
import sys

from pyspark.ml.recommendation import ALS
from pyspark.sql import SparkSession

spark = SparkSession.builder.getOrCreate()
ratings = spark.range(0, 400_000, numPartitions=4).selectExpr(
    "int(rand(1) * 8000) as user", "int(rand(2) * 3000) as item", "float(rand(3) * 5) as rating"
)
model = ALS(rank=96, maxIter=int(sys.argv[1]), numUserBlocks=4, numItemBlocks=4, seed=1).fit(ratings)
print("users", model.userFactors.count())
spark.stop()
