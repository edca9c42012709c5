# OpenML data set ids, pinned because a study's listing can change and is never cached.
# Each table's licence is on its OpenML page; some allow only non-commercial use.
abalone:
  id: 44956
  target: rings
  credit: Nash et al. (1994)
airfoil_self_noise:
  id: 44957
  target: sound_pressure
  credit: Brooks, Pope and Marcolini (1989)
auction_verification:
  id: 44958
  target: verification.time
  credit: Ordoni, Bach and Fleck (2022)
brazilian_houses:
  id: 44990
  target: total
  credit: Rubens Junior
california_housing:
  id: 44977
  target: medianHouseValue
  credit: Pace and Barry (1997)
cars:
  id: 44994
  target: Price
  credit: Kuiper (2008)
concrete_compressive_strength:
  id: 44959
  target: strength
  credit: Yeh (1998)
cps88wages:
  id: 44984
  target: wage
  credit: Bierens and Ginther (2001)
cpu_activity:
  id: 44978
  target: usr
  credit: Delve, University of Toronto
diamonds:
  id: 44979
  target: price
  credit: Wickham
energy_efficiency:
  id: 44960
  target: heating_load
  credit: Tsanas and Xifara (2012)
fifa:
  id: 45012
  target: wage_eur
  credit: Leone; sofifa.com
forest_fires:
  id: 44962
  target: area
  credit: Cortez and Morais (2007)
fps_benchmark:
  id: 44992
  target: FPS
  credit: Peeters, Melnikov and Hüllermeier (2021)
geographical_origin_of_music:
  id: 44965
  target: latitude
  credit: Zhou, Claire and King (2014)
grid_stability:
  id: 44973
  target: stab
  credit: Arzamasov (2018)
health_insurance:
  id: 44993
  target: whrswk
  credit: Olson (1998)
kin8nm:
  id: 44980
  target: y
  credit: Ghahramani; Delve
kings_county:
  id: 44989
  target: price
  credit: harlfoxem on Kaggle
miami_housing:
  id: 44983
  target: SALE_PRC
  credit: Miami Housing Dataset on Kaggle
Moneyball:
  id: 41021
  target: RS
  credit: MITx; Sports Reference
naval_propulsion_plant:
  id: 44969
  target: gt_compressor_decay_state_coefficient
  credit: Coraddu et al. (2014)
physiochemical_protein:
  id: 44963
  target: RMSD
  credit: Rana (2013)
pumadyn32nh:
  id: 44981
  target: thetadd6
  credit: Ghahramani; Delve
QSAR_fish_toxicity:
  id: 44970
  target: LC50
  credit: Cassotti et al. (2015)
red_wine:
  id: 44972
  target: quality
  credit: Cortez et al. (2009)
sarcos:
  id: 44976
  target: V22
  credit: Vijayakumar and Schaal (2000)
socmob:
  id: 44987
  target: counts_for_sons_current_occupation
  credit: Biblarz and Raftery (1993)
solar_flare:
  id: 44966
  target: c_class_flares
  credit: Bradshaw (1989)
space_ga:
  id: 45402
  target: ln_votes_pop
  credit: Pace and Barry (1997)
student_performance_por:
  id: 44967
  target: G3
  credit: Cortez and Silva (2008)
superconductivity:
  id: 44964
  target: critical_temp
  credit: Hamidieh (2018)
video_transcoding:
  id: 44974
  target: utime
  credit: Deneke et al. (2014)
wave_energy:
  id: 44975
  target: energy_total
  credit: Neshat, Wagner and Alexander
white_wine:
  id: 44971
  target: quality
  credit: Cortez et al. (2009)
