# Laid out as rdata.yaml is. `target` is the column of classes; rows without one are dropped.
autism_diagnosis:
  source: HLMdiag/autism
  field: psychiatry
  credit: Anderson et al. (2007)
  target: bestest2
  features: [sicdegp, age2, vsae, gender, race]
basketball_tournament:
  source: wooldridge/ncaa_rpi
  field: sport
  credit: Weizhao Sun (2017); Wooldridge
  target: tourney
  features: [prerpi, postrpi_1, postrpi_2, recruitrank, coachexper, power5]
breast_biopsy:
  source: dslabs/brca
  field: oncology
  credit: UCI Machine Learning Repository; the dslabs package
  target: y
  features: [x.radius_mean, x.texture_mean, x.perimeter_mean, x.area_mean, x.smoothness_mean,
    x.compactness_mean, x.concavity_mean, x.concave_pts_mean, x.symmetry_mean, x.fractal_dim_mean,
    x.radius_se, x.texture_se, x.perimeter_se, x.area_se, x.smoothness_se, x.compactness_se,
    x.concavity_se, x.concave_pts_se, x.symmetry_se, x.fractal_dim_se, x.radius_worst,
    x.texture_worst, x.perimeter_worst, x.area_worst, x.smoothness_worst, x.compactness_worst,
    x.concavity_worst, x.concave_pts_worst, x.symmetry_worst, x.fractal_dim_worst]
car_make:
  source: Stat2Data/ThreeCars
  field: used cars
  credit: autotrader.com listings (2007); the Stat2Data package
  target: CarType
  features: [Price, Age, Mileage]
cormorant_nest:
  source: vcdExtra/Cormorants
  field: ecology
  credit: McRae (2015)
  target: nest
  features: [category, week, station, height, density, tree_health, count]
credit_card_approval:
  source: AER/CreditCard
  field: consumer credit
  credit: Greene (2003)
  target: card
  features: [reports, age, income, owner, selfemp, dependents, months, majorcards, active]
cytomegalovirus_reactivation:
  source: medicaldata/cytomegalovirus
  field: transplant medicine
  credit: Sobecks et al. (2011)
  target: cmv
  features: [age, sex, race, diagnosis.type, time.to.transplant, prior.radiation, prior.chemo,
    prior.transplant, recipient.cmv, donor.cmv, donor.sex, TNC.dose, CD34.dose, CD3.dose, CD8.dose,
    TBI.dose, C1/C2, aKIRs]
fast_food_chain:
  source: wooldridge/discrim
  field: retail
  credit: Graddy (1997)
  target: chain
  features: [psoda, pfries, pentree, wagest, nmgrs, nregs, hrsopen, emp, compown]
film_rating:
  source: Stat2Data/Film
  field: film
  credit: Maltin's Movie and Video Guide (1996)
  target: Good
  features: [Year, Time, Cast, Description, Origin]
  categorical: [Origin]
heart_attack_survival:
  source: DAAG/monica
  field: cardiology
  credit: MONICA project, Newcastle (Australia) centre
  target: outcome
  features: [sex, age, yronset, premi, smstat, diabetes, highbp, hichol, angina, stroke]
house_air_conditioning:
  source: AER/HousePrices
  field: housing
  credit: Anglin and Gencay (1996)
  target: aircon
  features: [price, lotsize, bedrooms, bathrooms, stories, driveway, recreation, fullbase, gasheat,
    garage, prefer]
leaf_shape:
  source: modeldata/leaf_id_flavia
  field: image analysis
  credit: Flavia leaf images; Lakshika and Talagala (2021)
  target: shape
  features: [diameter, area, perimeter, physiological_length, physiological_width, aspect_ratio,
    rectangularity, circularity, compactness, narrow_factor, perimeter_convexity, area_convexity,
    eccentriciry]
levee_failure:
  source: Stat2Data/LeveeFailures
  field: civil engineering
  credit: Flor, Pinter and Remo (2010)
  target: Failure
  features: [RiverMile, Sediments, BorrowPit, Meander, ChannelWidth, FloodwayWidth,
    ConstrictionFactor, LandCover, VegWidth, Sinuosity, Dredging, Revetement]
  categorical: [Meander, LandCover]
light_chain_mortality:
  source: survival/flchain
  field: epidemiology
  credit: Dispenzieri et al. (2012)
  target: death
  features: [age, sex, sample.yr, kappa, lambda, creatinine, mgus]
lung_cancer_cell_type:
  source: MASS/VA
  field: oncology
  credit: Kalbfleisch and Prentice (1980)
  target: cell
  features: [stime, status, age, Karn, diag.time, prior]
mortgage_denial:
  source: AER/HMDA
  field: consumer credit
  credit: Munnell, Tootell, Browne and McEneaney (1996)
  target: deny
  features: [pirat, hirat, lvrat, chist, mhist, phist, unemp, selfemp, insurance, condomin, afam,
    single, hschool]
political_information:
  source: pscl/politicalInformation
  field: public opinion
  credit: American National Election Studies (2000)
  target: y
  features: [collegeDegree, female, age, homeOwn, govt, length]
reproductive_toxicity:
  source: modeldata/steroidogenic_toxicity
  field: toxicology
  credit: Maglich, Kuhn, Chapin and Pletcher (2014)
  target: class
  features: [cyp_11a1, cyp_11b1, cyp_11b2, cyp_17a1, cyp_19a1, cyp_21a1, hsd3b2, star, progesterone,
    testosterone, dhea, cortisol]
sex_from_body_size:
  source: carData/Davis
  field: physiology
  credit: Davis (1990)
  target: sex
  features: [weight, height, repwt, repht]
takeover_white_knight:
  source: Ecdat/Bids
  field: finance
  credit: Jaggia and Thosar (1993)
  target: whtknght
  features: [weeks, numbids, bidprem, insthold, size, leglrest, rearest, finrest, regulatn]
unemployment_benefit_take_up:
  source: Ecdat/Benefits
  field: labour economics
  credit: McCall (1995)
  target: ui
  features: [stateur, statemb, age, tenure, joblost, nwhite, school12, sex, smsa, married, dkids,
    dykids, yrdispl, rr, head]
urine_crystals:
  source: boot/urine
  field: urology
  credit: Andrews and Herzberg (1985)
  target: r
  features: [gravity, ph, osmo, cond, urea, calc]
well_switching:
  source: carData/Wells
  field: public health
  credit: Gelman and Hill (2007)
  target: switch
  features: [arsenic, distance, education, association]
woody_plants:
  source: cluster/plantTraits
  field: botany
  credit: Vallet (2005)
  target: lign
  features: [pdias, longindex, durflow, height, begflow, mycor, vegaer, vegsout, autopoll, insects,
    wind]
yogurt_brand:
  source: Ecdat/Yogurt
  field: marketing
  credit: Jain, Vilcassim and Chintagunta (1994)
  target: choice
  features: [feat.yoplait, feat.dannon, feat.hiland, feat.weight, price.yoplait, price.dannon,
    price.hiland, price.weight]
