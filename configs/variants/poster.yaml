FOMAML: maml[second_order=false]
MAML-cosine: maml[schedule=cosine]
