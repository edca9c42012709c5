Unrolled-Blind: unrolled[reads_unlabelled=false]
